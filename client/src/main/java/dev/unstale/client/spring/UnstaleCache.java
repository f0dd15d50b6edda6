package dev.unstale.client.spring;

import dev.unstale.client.Family;
import dev.unstale.client.Key;
import dev.unstale.client.Lookup;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A family as Spring's cache. Without {@code sync = true}, Spring calls get, then the method, then
 * put, so a miss's lease waits here for the same thread's put. Any other put stores nothing, since
 * nothing says when its value was read.
 */
final class UnstaleCache<V> implements Cache {
  private static final Logger LOG = LoggerFactory.getLogger(UnstaleCache.class);

  /**
   * Spring says nothing when a method throws or {@code unless} holds, so a lease may never be
   * filled.
   */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  private static final int OPEN_MISSES = 32;

  private final AtomicBoolean toldOfEviction = new AtomicBoolean();
  private final AtomicBoolean toldOfSession = new AtomicBoolean();
  private final String name;
  private final Family<V> family;
  private final Function<Object, Key> keyOf;
  private final BooleanSupplier readCommittedByDefault;

  @SuppressWarnings("ThreadLocalUsage") // A cache lives as long as its application.
  private final ThreadLocal<LinkedHashMap<Key, Consumer<@Nullable V>>> misses =
      ThreadLocal.withInitial(LinkedHashMap::new);

  UnstaleCache(
      String name,
      Family<V> family,
      Function<Object, Key> keyOf,
      BooleanSupplier readCommittedByDefault) {
    this.name = name;
    this.family = family;
    this.keyOf = keyOf;
    this.readCommittedByDefault = readCommittedByDefault;
  }

  /** A snapshot from before the lease would see an old row, and a writer may yet roll back. */
  private boolean mayFill() {
    if (!TransactionSynchronizationManager.getResourceMap().keySet().stream()
        .allMatch(DataSource.class::isInstance)) {
      // An ORM's session answers from the rows that it has read before, at any isolation level.
      if (!toldOfSession.getAndSet(true)) {
        LOG.warn(
            "the cache {} is not filled inside an ORM's session: turn spring.jpa.open-in-view off, and put @Cacheable outside the transaction",
            name);
      }
      return false;
    }
    if (!TransactionSynchronizationManager.isActualTransactionActive()) {
      return true;
    }
    Integer isolation = TransactionSynchronizationManager.getCurrentTransactionIsolationLevel();
    return TransactionSynchronizationManager.isCurrentTransactionReadOnly()
        && (isolation == null
            ? readCommittedByDefault.getAsBoolean()
            : isolation == TransactionDefinition.ISOLATION_READ_COMMITTED);
  }

  @Override
  public @Nullable ValueWrapper get(Object springKey) {
    Key key = keyOf.apply(springKey);
    Map<Key, Consumer<@Nullable V>> open = misses.get();
    // A thread must not wait for its own lease.
    Duration patience = open.remove(key) == null ? PATIENCE : Duration.ZERO;
    Lookup<V> lookup = mayFill() ? family.lookUp(key, patience) : family.peek(key);
    if (lookup.hit()) {
      return new SimpleValueWrapper(lookup.value());
    }
    if (open.size() >= OPEN_MISSES) {
      open.remove(open.keySet().iterator().next());
    }
    open.put(key, lookup.fill());
    return null;
  }

  @Override
  public <T> @Nullable T get(Object springKey, @Nullable Class<T> type) {
    V value = family.peek(keyOf.apply(springKey)).value();
    return type == null ? cast(value) : type.cast(value);
  }

  @Override
  public <T> @Nullable T get(Object springKey, Callable<T> method) {
    Key key = keyOf.apply(springKey);
    try {
      if (mayFill()) {
        return cast(family.get(key, () -> cast(method.call())));
      }
      Lookup<V> lookup = family.peek(key);
      return lookup.hit() ? cast(lookup.value()) : method.call();
    } catch (Exception e) {
      throw new ValueRetrievalException(springKey, method, e);
    }
  }

  @Override
  public void put(Object springKey, @Nullable Object value) {
    Consumer<@Nullable V> fill = misses.get().remove(keyOf.apply(springKey));
    if (fill != null && mayFill()) {
      fill.accept(cast(value));
    }
  }

  /** The daemon invalidates, so a leftover {@code @CacheEvict} has nothing to do. */
  @Override
  public void evict(Object springKey) {
    clear();
  }

  @Override
  public void clear() {
    if (!toldOfEviction.getAndSet(true)) {
      LOG.warn("evictions from the cache {} are ignored: the daemon's rules must cover it", name);
    }
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Object getNativeCache() {
    return family;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spring's caches are untyped.
  private static <T> @Nullable T cast(@Nullable Object value) {
    return (T) value;
  }
}
