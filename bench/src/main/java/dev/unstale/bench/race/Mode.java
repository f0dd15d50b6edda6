package dev.unstale.bench.race;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.client.Codec;
import dev.unstale.client.Family;
import dev.unstale.client.Key;
import dev.unstale.client.Loader;
import dev.unstale.client.Policy;
import dev.unstale.client.Unstale;
import dev.unstale.client.WhenUnsure;
import dev.unstale.client.spring.UnstaleCacheManager;
import dev.unstale.testkit.Attempt;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.serializer.Jackson2JsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;

/**
 * A way to read items through the cache. The first two invalidate by themselves, after each write.
 */
enum Mode {
  DELETE_ON_WRITE(null),
  REDIS_CACHE_MANAGER(null),
  KEY("unlink: 'items::${id}'"),
  GENERATION("incr: 'gen:${id}'"),
  STAMP("stamp: 'stamp:${id}'"),
  TAG_SET("purge: 'tag:${id}'"),
  STALE_WHILE_REVALIDATE(KEY.action),
  IN_PROCESS(KEY.action),
  UNSTALE_CACHE_MANAGER(KEY.action);

  static final Codec<Item> CODEC = Codec.json(Item.class);
  private static final Duration TTL = Duration.ofHours(1);

  /** The daemon's rule, if there is a daemon. */
  final @Nullable String action;

  Mode(@Nullable String action) {
    this.action = action;
  }

  /** An open way to read. {@code evict} does nothing where the daemon invalidates. */
  record Reader(Read read, IntConsumer evict, Runnable closer) implements AutoCloseable {
    @Override
    public void close() {
      closer.run();
    }
  }

  interface Read {
    @Nullable Item get(int id, Loader<Item, Exception> loader) throws Exception;
  }

  static Unstale.Builder client(int port) {
    return Unstale.builder("redis://127.0.0.1:" + port, WhenUnsure.loadFromDatabase(64));
  }

  Reader open(int port) {
    if (action == null) {
      return this == DELETE_ON_WRITE ? lettuce(port) : spring(port);
    }
    Unstale unstale = (this == IN_PROCESS ? client(port).inProcess(10_000) : client(port)).build();
    Policy policy =
        this == STALE_WHILE_REVALIDATE
            ? Policy.ttl(Duration.ofMillis(20)).withStaleWhileRevalidate(TTL).withEarlyRefresh(1)
            : Policy.ttl(TTL);
    Family<Item> items = unstale.family("items", CODEC, policy);
    Read read =
        this == UNSTALE_CACHE_MANAGER
            ? asCacheable(
                requireNonNull(
                    new UnstaleCacheManager(unstale)
                        .with("items", Item.class, TTL)
                        .getCache("items")))
            : (id, loader) -> items.get(key(id), loader);
    return new Reader(read, id -> {}, unstale::close);
  }

  private Key key(int id) {
    Key key = Key.of("items::" + id);
    return switch (this) {
      case GENERATION -> key.then(":g").generation("gen:" + id);
      case STAMP -> key.tag("stamp:" + id);
      case TAG_SET -> key.in("tag:" + id);
      default -> key;
    };
  }

  private static Reader lettuce(int port) {
    RedisClient client = RedisClient.create("redis://127.0.0.1:" + port);
    var redis = client.connect(ByteArrayCodec.INSTANCE).async();
    IntFunction<byte[]> key = id -> ("items::" + id).getBytes(UTF_8);
    Read read =
        (id, loader) -> {
          byte[] cached = redis.get(key.apply(id)).get();
          if (cached != null) {
            return CODEC.decode(cached, 0, cached.length);
          }
          Item item = requireNonNull(loader.load());
          redis.set(key.apply(id), CODEC.encode(item), SetArgs.Builder.ex(TTL)).get();
          return item;
        };
    return new Reader(read, id -> Attempt.get(redis.del(key.apply(id))::get), client::shutdown);
  }

  private static Reader spring(int port) {
    var connections =
        new JedisConnectionFactory(new RedisStandaloneConfiguration("127.0.0.1", port));
    connections.afterPropertiesSet();
    var json = SerializationPair.fromSerializer(new Jackson2JsonRedisSerializer<>(Item.class));
    var defaults =
        RedisCacheConfiguration.defaultCacheConfig().entryTtl(TTL).serializeValuesWith(json);
    Cache cache =
        requireNonNull(
            RedisCacheManager.builder(connections)
                .cacheDefaults(defaults)
                .build()
                .getCache("items"));
    return new Reader(asCacheable(cache), cache::evict, connections::destroy);
  }

  /** The calls that {@code @Cacheable} makes. */
  private static Read asCacheable(Cache cache) {
    return (id, loader) -> {
      Cache.ValueWrapper cached = cache.get(id);
      if (cached != null) {
        return (Item) cached.get();
      }
      Item item = loader.load();
      cache.put(id, item);
      return item;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
