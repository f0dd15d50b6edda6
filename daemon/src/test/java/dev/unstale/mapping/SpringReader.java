package dev.unstale.mapping;

import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** A Spring application that reads a price through three cached methods, with default keys. */
final class SpringReader implements AutoCloseable {
  /** Stands for a repository. */
  @EnableCaching
  static class Catalogue {
    private String price = "";

    public void setPrice(String price) {
      this.price = price;
    }

    @Cacheable("products")
    public String find(long id) {
      return price;
    }

    @Cacheable("titles")
    public String title(long id, String lang) {
      return price;
    }

    @Cacheable("featured")
    public String featured() {
      return price;
    }
  }

  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  SpringReader(int port) {
    context.registerBean(
        JedisConnectionFactory.class,
        () -> new JedisConnectionFactory(new RedisStandaloneConfiguration("127.0.0.1", port)));
    context.registerBean(
        CacheManager.class,
        () -> RedisCacheManager.create(context.getBean(JedisConnectionFactory.class)));
    context.register(Catalogue.class);
    context.refresh();
  }

  String read(String price) {
    Catalogue catalogue = context.getBean(Catalogue.class);
    catalogue.setPrice(price);
    return String.join(" ", catalogue.find(7), catalogue.title(7, "en"), catalogue.featured());
  }

  @Override
  public void close() {
    context.close();
  }
}
