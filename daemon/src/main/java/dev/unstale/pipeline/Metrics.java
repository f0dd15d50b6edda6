package dev.unstale.pipeline;

import dev.unstale.cache.Receipt;
import dev.unstale.cache.Tally;
import dev.unstale.mapping.Command;
import dev.unstale.mapping.Table;
import dev.unstale.plan.Plan;
import dev.unstale.plan.PlannedRule;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pipeline's meters. Labels name tables, rules and replicas, never keys or values. */
final class Metrics implements Tally {
  private static final Logger LOG = LoggerFactory.getLogger(Metrics.class);
  private static final long WARN_EVERY = TimeUnit.MINUTES.toNanos(1);
  private static final Duration[] LAG_BUCKETS =
      LongStream.of(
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
  private final Map<String, RuleMeters> rules = new ConcurrentHashMap<>();
  private final Map<String, Counter> tables = new ConcurrentHashMap<>();
  private final Timer lag;
  private final Counter sent;
  private final Counter repeated;
  private final Counter sweptAway;
  private final Counter reconnects;
  private final Counter wrongType;
  private final Counter refused;
  private long warnedOfTypeAt = System.nanoTime() - WARN_EVERY;
  private volatile long freshAsOf = System.nanoTime();

  final CacheMeters cache;

  Metrics(MeterRegistry registry, Supplier<Health> health) {
    this.registry = registry;
    this.lag =
        Timer.builder("unstale.invalidation.lag")
            .description("From a commit to the cache's acknowledgement of its first pass")
            .serviceLevelObjectives(LAG_BUCKETS)
            .register(registry);
    this.sent = counter("unstale.commands", "Commands sent for changes", "pass", "first");
    this.repeated = counter("unstale.commands", "Commands sent for changes", "pass", "repeat");
    this.sweptAway = counter("unstale.swept.keys", "Keys that sweeps removed");
    this.reconnects = counter("unstale.reconnects", "Times that streaming was interrupted");
    this.cache = new CacheMeters(registry);
    this.wrongType =
        counter("unstale.wrong.type", "Keys passed over because they hold another type");
    this.refused =
        counter("unstale.refusals", "Times that a full cache refused counters or stamps");
    Stream.of(Dial.ACTIVE, Dial.SWEEPS_OWED, Dial.SWEEP_PROGRESS, Dial.DEGRADED)
        .forEach(dial -> set(dial, 0));
    set(Dial.RELOAD_OK, 1);
    Stream.of(true, false).forEach(this::reloads);
    Stream.of(true, false).forEach(this::retries);
    gauge(
        "unstale.freshness.seconds",
        "Age of the last heartbeat to go from the database to the cache",
        () -> (System.nanoTime() - freshAsOf) / 1e9);
    gauge("unstale.ready", "1 while /readyz answers 200", () -> health.get().ready() ? 1 : 0);
    for (Role role : Role.values()) {
      gauge(
          "unstale.role",
          "1 for what the daemon is doing",
          () -> health.get().role() == role ? 1 : 0,
          "role",
          role.label());
    }
  }

  private void gauge(String name, String help, Supplier<Number> value, String... labels) {
    Gauge.builder(name, value).description(help).tags(labels).register(registry);
  }

  /** Gives each rule and table of the plan its meters, and removes those of any other. */
  synchronized void follow(Plan plan) {
    Set<String> names = new HashSet<>();
    Set<Counter> mapped = new HashSet<>();
    for (PlannedRule rule : plan.rules()) {
      names.add(rule.name());
      rules.computeIfAbsent(rule.name(), name -> new RuleMeters(registry, name)).describe(rule);
      Optional.ofNullable(rule.table()).map(this::changes).ifPresent(mapped::add);
    }
    rules.keySet().stream()
        .filter(name -> !names.contains(name))
        .map(rules::remove)
        .forEach(RuleMeters::remove);
    tables.values().stream().filter(changes -> !mapped.contains(changes)).forEach(registry::remove);
    tables.values().retainAll(mapped);
  }

  /** Does nothing if a reload has taken the rule away. */
  void ofRule(String name, Consumer<RuleMeters> update) {
    RuleMeters meters = rules.get(name);
    if (meters != null) {
      update.accept(meters);
    }
  }

  /** Every commit before this moment, by {@link System#nanoTime}, has had its first pass. */
  long freshAsOf() {
    return freshAsOf;
  }

  void freshAsOf(long moment) {
    freshAsOf = moment;
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder(name).description(help).tags(labels).register(registry);
  }

  void set(Dial dial, double value, String... labels) {
    gauges
        .computeIfAbsent(
            List.of(dial.meter, String.join("=", labels)),
            key -> {
              AtomicReference<Double> cell = new AtomicReference<>(value);
              gauge(dial.meter, dial.help, cell::get, labels);
              return cell;
            })
        .set(value);
  }

  Counter changes(Table table) {
    return tables.computeIfAbsent(
        table.qualifiedName(),
        name -> counter("unstale.changes", "Row changes read from the log", "table", name));
  }

  void lag(long micros) {
    lag.record(Math.max(0, micros), TimeUnit.MICROSECONDS);
  }

  void sent(List<Command> commands) {
    sent.increment(commands.size());
    // A rule's commands mostly come in a run, which is counted at once.
    int start = 0;
    for (int end = 1; end <= commands.size(); end++) {
      String rule = commands.get(start).action().rule();
      if (end == commands.size() || !commands.get(end).action().rule().equals(rule)) {
        int run = end - start;
        ofRule(rule, meters -> meters.sent.increment(run));
        start = end;
      }
    }
  }

  @Override
  public void removed(String rule, long keys) {
    ofRule(rule, meters -> meters.removed.increment((double) keys));
  }

  void sweptAway(long keys) {
    sweptAway.increment((double) keys);
  }

  void repeated(int commands) {
    repeated.increment(commands);
  }

  void answered(Receipt.Outcome outcome) {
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
    ofRule(rule.name(), RuleMeters::swept);
  }

  void lookedUp(PlannedRule rule, boolean succeeded) {
    ofRule(rule.name(), meters -> meters.lookups(succeeded).increment());
  }

  void reloaded(boolean succeeded) {
    reloads(succeeded).increment();
    set(Dial.RELOAD_OK, succeeded ? 1 : 0);
  }

  private Counter reloads(boolean succeeded) {
    return counter(
        "unstale.reloads", "Changes to the mapping files", "result", succeeded ? "ok" : "failed");
  }

  void interrupted() {
    reconnects.increment();
  }

  void retried(boolean cacheFailed) {
    retries(cacheFailed).increment();
  }

  private Counter retries(boolean cacheFailed) {
    return counter(
        "unstale.retries",
        "Attempts to stream that failed, and were made again",
        "cause",
        cacheFailed ? "cache" : "database");
  }
}
