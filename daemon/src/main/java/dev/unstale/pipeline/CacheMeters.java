package dev.unstale.pipeline;

import dev.unstale.cache.CacheStats;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The cache's own counts, summed so that they go on rising when a server restarts or leaves. */
final class CacheMeters {
  private static final long EVERY = TimeUnit.SECONDS.toNanos(5);

  private final Counter hits;
  private final Counter misses;
  private final Counter evictions;
  private Map<String, CacheStats> last = Map.of();
  private long due = System.nanoTime();

  CacheMeters(MeterRegistry registry) {
    hits =
        Counter.builder("unstale.cache.hits")
            .description("Reads by any client that found their key")
            .register(registry);
    misses =
        Counter.builder("unstale.cache.misses")
            .description("Reads by any client that did not")
            .register(registry);
    evictions =
        Counter.builder("unstale.cache.evictions")
            .description("Keys that the cache evicted for room")
            .register(registry);
  }

  /** Takes each server's counts. A server's first are only a starting point. */
  void updateIfDue(Supplier<Map<String, CacheStats>> read) {
    if (System.nanoTime() < due) {
      return;
    }
    due = System.nanoTime() + EVERY;
    Map<String, CacheStats> byServer = read.get();
    byServer.forEach(
        (server, now) -> {
          CacheStats before = last.getOrDefault(server, now);
          hits.increment((double) Math.max(0, now.hits() - before.hits()));
          misses.increment((double) Math.max(0, now.misses() - before.misses()));
          evictions.increment((double) Math.max(0, now.evictions() - before.evictions()));
        });
    last = byServer;
  }
}
