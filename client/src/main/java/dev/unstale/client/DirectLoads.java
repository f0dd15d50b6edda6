package dev.unstale.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds the loads that go to the database without a lease to thin them out. */
final class DirectLoads {
  private static final Duration WAIT = Duration.ofSeconds(10);

  private final Semaphore permits;

  /** A loader may itself read through the cache, and must not wait for a second permit. */
  @SuppressWarnings("ThreadLocalUsage") // One per connection, and removed after each load.
  private final ThreadLocal<Boolean> holding = ThreadLocal.withInitial(() -> false);

  DirectLoads(WhenUnsure whenUnsure) {
    this.permits = new Semaphore(whenUnsure.maxConcurrentLoads(), true);
  }

  <V, E extends Exception> Map<Key, V> load(List<Key> keys, BulkLoader<V, E> loader) throws E {
    if (holding.get()) {
      return loader.load(keys);
    }
    try {
      if (!permits.tryAcquire(WAIT.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new RejectedExecutionException(
            "the cache cannot be used, and the database has had no room for this load for "
                + WAIT.toSeconds()
                + " s");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RejectedExecutionException("interrupted while waiting to load", e);
    }
    holding.set(true);
    try {
      return loader.load(keys);
    } finally {
      holding.remove();
      permits.release();
    }
  }
}
