package dev.unstale.pipeline;

import dev.unstale.cache.Receipt;
import dev.unstale.mapping.Table;
import dev.unstale.plan.PlannedRule;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pipeline's meters. Labels name tables, rules and replicas, never keys or values. */
final class Metrics {
  private static final Logger LOG = LoggerFactory.getLogger(Metrics.class);
  private static final long WARN_EVERY = TimeUnit.MINUTES.toNanos(1);
  private static final Duration[] LAG_BUCKETS =
      java.util.stream.LongStream.of(
              100,
              250,
              500,
              1_000,
              2_500,
              5_000,
              10_000,
              25_000,
              50_000,
              100_000,
              250_000,
              500_000,
              1_000_000,
              2_500_000,
              5_000_000,
              10_000_000,
              30_000_000,
              60_000_000,
              300_000_000)
          .mapToObj(micros -> Duration.ofNanos(micros * 1000))
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Map<List<String>, AtomicReference<Double>> gauges = new ConcurrentHashMap<>();
  private final Timer lag;
  private final Counter sent;
  private final Counter repeated;
  private final Counter removed;
  private final Counter wrongType;
  private final Counter refused;
  private long warnedOfTypeAt = System.nanoTime() - WARN_EVERY;

  /** Values that go up and down. */
  enum Level {
    ACTIVE("unstale.active", "1 while this daemon streams, 0 while it stands by or reconnects"),
    RETAINED("unstale.retained.log.bytes", "Log that the database keeps for this daemon"),
    SWEEPS_OWED("unstale.sweeps.owed", "Rules that are owed a sweep"),
    SWEEP_PROGRESS("unstale.sweep.progress.ratio", "How far the running sweep has come"),
    DEGRADED("unstale.degraded.rules", "Rules that the schema no longer serves exactly"),
    RELOAD_OK(
        "unstale.reload.successful",
        "0 while the mapping files differ from the running rules by a mistake"),
    REPLICA_UP("unstale.replica.up", "1 while the replica answers"),
    REPLICA_OWED(
        "unstale.replica.owed.seconds",
        "Age of the oldest change whose last pass waits for the replica");

    private final String meter;
    private final String help;

    Level(String meter, String help) {
      this.meter = meter;
      this.help = help;
    }
  }

  Metrics(MeterRegistry registry) {
    this.registry = registry;
    this.lag =
        Timer.builder("unstale.invalidation.lag")
            .description("From a commit to the cache's acknowledgement of its first pass")
            .serviceLevelObjectives(LAG_BUCKETS)
            .register(registry);
    this.sent = counter("unstale.commands", "Commands sent for changes", "pass", "first");
    this.repeated = counter("unstale.commands", "Commands sent for changes", "pass", "repeat");
    this.removed = counter("unstale.keys.removed", "Keys that existed when they were unlinked");
    this.wrongType =
        counter("unstale.wrong.type", "Keys passed over because they hold another type");
    this.refused =
        counter("unstale.refusals", "Times that a full cache refused counters or stamps");
    Stream.of(Level.ACTIVE, Level.SWEEPS_OWED, Level.SWEEP_PROGRESS, Level.DEGRADED)
        .forEach(level -> set(level, 0));
    set(Level.RELOAD_OK, 1);
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder(name).description(help).tags(labels).register(registry);
  }

  void set(Level level, double value, String... labels) {
    gauges
        .computeIfAbsent(
            List.of(level.meter, String.join("=", labels)),
            key -> {
              AtomicReference<Double> cell = new AtomicReference<>(value);
              Gauge.builder(level.meter, cell::get)
                  .description(level.help)
                  .tags(labels)
                  .register(registry);
              return cell;
            })
        .set(value);
  }

  Counter changes(Table table) {
    return counter(
        "unstale.changes", "Row changes read from the log", "table", table.qualifiedName());
  }

  void lag(long micros) {
    lag.record(Math.max(0, micros), TimeUnit.MICROSECONDS);
  }

  void sent(int commands) {
    sent.increment(commands);
  }

  void repeated(int commands) {
    repeated.increment(commands);
  }

  void answered(Receipt.Outcome outcome) {
    removed.increment((double) outcome.removed());
    if (outcome.refused()) {
      refused.increment();
    }
    if (outcome.wrongType() > 0) {
      wrongType.increment((double) outcome.wrongType());
      warnOfType();
    }
  }

  private synchronized void warnOfType() {
    if (System.nanoTime() - warnedOfTypeAt >= WARN_EVERY) {
      warnedOfTypeAt = System.nanoTime();
      LOG.warn(
          "passed over a counter, stamp or tag set whose key holds the wrong type; `unstale validate` shows which rules match live keys");
    }
  }

  void swept(PlannedRule rule) {
    counter("unstale.sweeps", "Sweeps completed", "rule", rule.name()).increment();
  }

  void lookedUp(PlannedRule rule, boolean succeeded) {
    counter(
            "unstale.lookups",
            "Lookups run",
            "rule",
            rule.name(),
            "result",
            succeeded ? "ok" : "failed")
        .increment();
  }

  void reloaded(boolean succeeded) {
    counter(
            "unstale.reloads",
            "Changes to the mapping files",
            "result",
            succeeded ? "ok" : "failed")
        .increment();
    set(Level.RELOAD_OK, succeeded ? 1 : 0);
  }

  void interrupted() {
    counter("unstale.reconnects", "Times that streaming was interrupted").increment();
  }
}
