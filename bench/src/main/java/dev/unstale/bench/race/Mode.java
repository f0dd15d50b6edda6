package dev.unstale.bench.race;

import static java.util.Objects.requireNonNull;

import dev.unstale.client.Codec;
import dev.unstale.client.Family;
import dev.unstale.client.Key;
import dev.unstale.client.Loader;
import dev.unstale.client.Policy;
import dev.unstale.client.Unstale;
import dev.unstale.client.WhenUnsure;
import dev.unstale.client.spring.UnstaleCacheManager;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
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
  UNSTALE_CACHE_MANAGER(KEY.action),
  BATCH(KEY.action),
  /** Stamps and the in-process tier, on three shards. */
  CLUSTER(STAMP.action);

  static final Codec<Item> CODEC = Codec.json(Item.class);
  static final Duration TTL = Duration.ofHours(1);
  private static final Key NEIGHBOUR = Key.of("absent");

  /** The daemon's rule, if there is a daemon. */
  final @Nullable String action;

  Mode(@Nullable String action) {
    this.action = action;
  }

  /** An open way to read. */
  record Reader(Read read, AfterWrite afterWrite, Runnable closer) implements AutoCloseable {
    @Override
    public void close() {
      closer.run();
    }
  }

  /** Returns once a write has been invalidated, by the writer itself or by the daemon. */
  interface AfterWrite {
    void invalidate(int id, Callable<String> position) throws Exception;
  }

  interface Read {
    @Nullable Item get(int id, Loader<Item, Exception> loader) throws Exception;
  }

  static Unstale.Builder client(String url) {
    return Unstale.builder(url, WhenUnsure.loadFromDatabase(64));
  }

  Reader open(String url, URI... daemons) {
    if (action == null) {
      return this == DELETE_ON_WRITE ? lettuce(url) : spring(URI.create(url));
    }
    Unstale unstale =
        (this == IN_PROCESS || this == CLUSTER ? client(url).inProcess(10_000) : client(url))
            .daemons(daemons)
            .build();
    Policy policy =
        this == STALE_WHILE_REVALIDATE
            ? Policy.ttl(Duration.ofMillis(20)).withStaleWhileRevalidate(TTL).withEarlyRefresh(1)
            : Policy.ttl(TTL);
    Family<Item> items = unstale.family("items", CODEC, policy);
    Read read =
        switch (this) {
          case UNSTALE_CACHE_MANAGER ->
              asCacheable(
                  requireNonNull(
                      new UnstaleCacheManager(unstale)
                          .with("items", Item.class, TTL)
                          .getCache("items")));
          case BATCH ->
              (id, loader) ->
                  items
                      .getAll(
                          List.of(NEIGHBOUR, key(id)),
                          misses ->
                              misses.contains(key(id))
                                  ? Map.of(key(id), requireNonNull(loader.load()))
                                  : Map.of())
                      .get(key(id));
          default -> (id, loader) -> items.get(key(id), loader);
        };
    return new Reader(
        read,
        (id, position) -> {
          if (!unstale.await(position.call(), Duration.ofSeconds(30))) {
            throw new IllegalStateException("a write was not invalidated in 30 s");
          }
        },
        unstale::close);
  }

  private Key key(int id) {
    Key key = Key.of("items::" + id);
    return switch (this) {
      case GENERATION -> key.then(":g").generation("gen:" + id);
      case STAMP, CLUSTER -> key.tag("stamp:" + id);
      case TAG_SET -> key.in("tag:" + id);
      default -> key;
    };
  }

  private static Reader lettuce(String url) {
    Bare bare = new Bare(url, false);
    return new Reader(
        (id, loader) -> bare.get("items::" + id, CODEC, loader),
        (id, position) -> bare.delete("items::" + id),
        bare::close);
  }

  private static Reader spring(URI url) {
    var connections =
        new JedisConnectionFactory(new RedisStandaloneConfiguration(url.getHost(), url.getPort()));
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
    return new Reader(asCacheable(cache), (id, position) -> cache.evict(id), connections::destroy);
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
