package dev.unstale.client;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Creates the counters and stamps that are missing, and keeps the others alive for a family's
 * entries.
 */
final class Seeds {
  private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

  private final Store store;
  private final long lifeMillis;

  Seeds(Store store, Policy policy) {
    this.store = store;
    this.lifeMillis = policy.horizon().toMillis();
  }

  void counters(Collection<Key> keys) throws Unavailable {
    seed(keys.stream().flatMap(key -> key.counters().stream()).distinct().toList(), "counter");
  }

  /**
   * Prepares a load of some keys. Returns the latest time that it may give as its start: the shards
   * of a cluster have their own clocks, and the next stamp on each must be later than that.
   */
  long beforeLoading(Collection<Key> keys) throws Unavailable {
    counters(keys);
    List<String> tags = keys.stream().flatMap(key -> key.tags().stream()).toList();
    long earliest = stamps(tags);
    if (earliest == 0) {
      // A stamp is rounded up, so a load that began in the same millisecond would count as stale.
      for (long end = System.nanoTime() + MILLISECOND; System.nanoTime() - end < 0; ) {
        LockSupport.parkNanos(end - System.nanoTime());
      }
      earliest = stamps(tags);
    }
    return earliest;
  }

  /** Returns the earliest of their servers' times, or 0 if a stamp was missing. */
  long stamps(List<String> tags) throws Unavailable {
    return tags.isEmpty()
        ? Long.MAX_VALUE
        : Collections.min(
            seed(
                Stream.concat(tags.stream(), Stream.of(store.epochKey())).distinct().toList(),
                "stamp"));
  }

  private List<Long> seed(List<String> keys, String kind) throws Unavailable {
    return store.callEach(
        keys,
        (trip, key) ->
            Script.SEED.run(
                trip, List.of(key), kind, key.equals(store.epochKey()) ? 0 : lifeMillis));
  }
}
