package dev.unstale.bench.speed;

import dev.unstale.bench.Contender;
import dev.unstale.testkit.Attempt;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.time.Duration;
import java.util.List;

/** Cached keys spread through a run of changes. They show its progress at next to no cost. */
final class Markers {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final RedisClusterCommands<String, String> redis;
  private final Contender contender;
  private final List<String> keys;
  private final String scansBefore;

  /** Caches the keys, which are in the order of their changes. */
  Markers(Track track, Contender contender, List<String> keys) {
    this.redis = track.redis();
    this.contender = contender;
    this.keys = keys;
    keys.forEach(key -> redis.set(key, "marker"));
    scansBefore = scans();
  }

  /** The time from the removal of the first to that of the last. Fails unless all went by name. */
  Duration awaitRemoval() {
    long first = awaitGone(keys.get(0));
    awaitGone(keys.get(keys.size() - 1));
    // The shards of a cluster do not keep in step.
    long last = awaitGone(keys.toArray(String[]::new));
    if (!scans().equals(scansBefore)) {
      throw failure("the cache was swept, so the time says nothing of the stream");
    }
    return Duration.ofNanos(last - first);
  }

  private long awaitGone(String... some) {
    long start = System.nanoTime();
    while (redis.exists(some) > 0) {
      if (!contender.isAlive() || System.nanoTime() - start > LIMIT.toNanos()) {
        throw failure(redis.exists(some) + " keys were never removed");
      }
      Attempt.run(() -> Thread.sleep(5));
    }
    return System.nanoTime();
  }

  private String scans() {
    return redis
        .info("commandstats")
        .lines()
        .filter(line -> line.startsWith("cmdstat_scan:"))
        .findAny()
        .orElse("");
  }

  private IllegalStateException failure(String what) {
    return new IllegalStateException(what + ":\n" + contender.log());
  }
}
