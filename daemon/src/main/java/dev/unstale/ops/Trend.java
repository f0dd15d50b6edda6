package dev.unstale.ops;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The last five minutes, second by second. Its own thread samples the meters; any may read. */
final class Trend implements AutoCloseable {
  private static final int SECONDS = 300;

  private final ScheduledExecutorService sampler =
      Executors.newSingleThreadScheduledExecutor(job -> new Thread(job, "trend"));
  private final Deque<Totals> totals = new ArrayDeque<>();
  private final MeterRegistry registry;
  private final Clock clock;

  private record Totals(
      long millis,
      LagCounts lag,
      double changes,
      double sent,
      double removed,
      double hits,
      double misses) {
    Rates since(Totals earlier) {
      double seconds = Math.max(1, millis - earlier.millis) / 1e3;
      double reads = hits + misses - earlier.hits - earlier.misses;
      // A sum falls when a reload takes a rule's counter away.
      return new Rates(
          millis / 1e3,
          lag.quantile(0.5, earlier.lag),
          lag.quantile(0.99, earlier.lag),
          Math.max(0, changes - earlier.changes) / seconds,
          Math.max(0, sent - earlier.sent) / seconds,
          Math.max(0, removed - earlier.removed) / seconds,
          reads == 0 ? null : (hits - earlier.hits) / reads);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Reading meters cannot fail.
  Trend(MeterRegistry registry, Clock clock) {
    this.registry = registry;
    this.clock = clock;
    sample();
    sampler.scheduleWithFixedDelay(this::sample, 1, 1, TimeUnit.SECONDS);
  }

  private synchronized void sample() {
    totals.add(now());
    if (totals.size() > SECONDS + 1) {
      totals.remove();
    }
  }

  private Totals now() {
    return new Totals(
        clock.millis(),
        LagCounts.of(registry.get("unstale.invalidation.lag").timer()),
        sum("unstale.changes"),
        sum("unstale.rule.commands"),
        sum("unstale.keys.removed"),
        sum("unstale.cache.hits"),
        sum("unstale.cache.misses"));
  }

  private double sum(String name) {
    return registry.find(name).counters().stream().mapToDouble(Counter::count).sum();
  }

  synchronized List<Rates> bySecond() {
    List<Totals> all = List.copyOf(totals);
    return IntStream.range(1, all.size()).mapToObj(i -> all.get(i).since(all.get(i - 1))).toList();
  }

  synchronized Rates lastMinute() {
    return now().since(List.copyOf(totals).get(Math.max(0, totals.size() - 60)));
  }

  @Override
  public void close() {
    sampler.shutdownNow();
  }
}
