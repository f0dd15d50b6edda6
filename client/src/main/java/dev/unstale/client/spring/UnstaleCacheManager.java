package dev.unstale.client.spring;

import dev.unstale.client.Codec;
import dev.unstale.client.Family;
import dev.unstale.client.Key;
import dev.unstale.client.Policy;
import dev.unstale.client.Unstale;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/**
 * Spring's caches, declared one by one with the type of their values.
 *
 * <pre>{@code
 * new UnstaleCacheManager(unstale).with("products", Product.class, Duration.ofMinutes(10))
 * }</pre>
 */
public final class UnstaleCacheManager implements CacheManager {
  private final Unstale unstale;
  private final Map<String, Cache> caches = new ConcurrentHashMap<>();
  private volatile boolean readCommittedByDefault;

  public UnstaleCacheManager(Unstale unstale) {
    this.unstale = unstale;
  }

  /** Declares a cache of JSON values under Spring's usual keys, such as {@code products::7}. */
  public <V> UnstaleCacheManager with(String name, Class<V> type, Duration ttl) {
    return with(
        name,
        unstale.family(name, Codec.json(type), Policy.ttl(ttl)),
        key -> Key.of(name + "::" + text(name, key)));
  }

  /**
   * Object's own {@code toString} would give two arguments one entry, whenever their hash codes
   * meet.
   */
  private static String text(String cache, Object key) {
    String text = key.toString();
    if (text.indexOf('@') >= 0
        && text.equals(key.getClass().getName() + "@" + Integer.toHexString(key.hashCode()))) {
      throw new IllegalArgumentException(
          "a key of the cache "
              + cache
              + " is a "
              + key.getClass().getName()
              + ", which has no toString; give @Cacheable a key expression");
    }
    return text;
  }

  /** Declares a cache whose keys may have generations and tags. */
  public <V> UnstaleCacheManager with(String name, Family<V> family, Function<Object, Key> keyOf) {
    caches.put(name, new UnstaleCache<>(name, family, keyOf, () -> readCommittedByDefault));
    return this;
  }

  /**
   * Says that a transaction without an isolation level of its own is READ COMMITTED, as on
   * PostgreSQL but not on MySQL. Read-only ones can then fill the cache.
   */
  public UnstaleCacheManager withReadCommittedByDefault() {
    readCommittedByDefault = true;
    return this;
  }

  @Override
  public @Nullable Cache getCache(String name) {
    return caches.get(name);
  }

  @Override
  public Collection<String> getCacheNames() {
    return Set.copyOf(caches.keySet());
  }
}
