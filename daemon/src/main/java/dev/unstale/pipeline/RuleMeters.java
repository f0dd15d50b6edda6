package dev.unstale.pipeline;

import dev.unstale.mapping.Audit;
import dev.unstale.plan.PlannedRule;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * One rule's meters. They start at zero, so that a dead rule shows and a rate sees the first event,
 * and they go with their rule, so that reloads leave no labels behind.
 */
final class RuleMeters {
  private static final int RECENT_AUDITS = 100;

  private final MeterRegistry registry;
  private final String name;
  private final Set<Meter> meters = ConcurrentHashMap.newKeySet();
  private final Deque<Boolean> recentAudits = new ArrayDeque<>();
  private final Counter sweeps;
  private volatile double sweptAt;

  final Counter sent;
  final Counter removed;

  RuleMeters(MeterRegistry registry, String name) {
    this.registry = registry;
    this.name = name;
    this.sent =
        counter(
            "unstale.rule.commands",
            "Keys and messages that the rule's changes sent in their first pass");
    this.removed =
        counter("unstale.keys.removed", "Keys that existed when the rule's changes unlinked them");
    this.sweeps = counter("unstale.sweeps", "Sweeps completed");
  }

  /** Adds the meters that only some rules have. */
  void describe(PlannedRule rule) {
    if (rule.spec().lookup() != null) {
      lookups(true);
      lookups(false);
    }
    if (rule.audit() != null) {
      Stream.of(Audit.Result.values()).forEach(this::audits);
      meters.add(
          Gauge.builder("unstale.audit.fresh.ratio", this::freshShare)
              .description("The share found fresh in the rule's last " + RECENT_AUDITS + " audits")
              .tag("rule", name)
              .register(registry));
    }
  }

  Counter lookups(boolean succeeded) {
    return counter("unstale.lookups", "Lookups run", "result", succeeded ? "ok" : "failed");
  }

  private Counter audits(Audit.Result result) {
    return counter(
        "unstale.audits",
        "Cached values compared with their rows",
        "result",
        result.name().toLowerCase(Locale.ROOT));
  }

  synchronized void audited(Audit.Result result) {
    audits(result).increment();
    if (result != Audit.Result.SKIPPED) {
      recentAudits.add(result == Audit.Result.FRESH);
    }
    if (recentAudits.size() > RECENT_AUDITS) {
      recentAudits.remove();
    }
  }

  private synchronized double freshShare() {
    return recentAudits.stream().mapToInt(fresh -> fresh ? 1 : 0).average().orElse(Double.NaN);
  }

  void swept() {
    sweeps.increment();
    sweptAt = System.currentTimeMillis() / 1e3;
    meters.add(
        Gauge.builder("unstale.last.sweep.timestamp.seconds", () -> sweptAt)
            .description("When the rule's last sweep ended")
            .tag("rule", name)
            .register(registry));
  }

  private Counter counter(String meter, String help, String... labels) {
    Counter counter =
        Counter.builder(meter).description(help).tag("rule", name).tags(labels).register(registry);
    meters.add(counter);
    return counter;
  }

  void remove() {
    meters.forEach(registry::remove);
  }
}
