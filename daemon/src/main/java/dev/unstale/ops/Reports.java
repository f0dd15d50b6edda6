package dev.unstale.ops;

import dev.unstale.mapping.Action;
import dev.unstale.pipeline.Daemon;
import dev.unstale.pipeline.Health;
import dev.unstale.pipeline.History;
import dev.unstale.pipeline.Role;
import dev.unstale.plan.PlannedRule;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Answers questions about a running daemon. Nothing here waits for the pipeline or a server. */
final class Reports implements AutoCloseable {
  private static final int INVALIDATIONS_SHOWN = 5;

  private final Status.About about;
  private final Daemon daemon;
  private final MeterRegistry registry;
  private final Trend trend;
  private final long startedAt = System.nanoTime();

  Reports(Status.About about, Daemon daemon, MeterRegistry registry) {
    this.about = about;
    this.daemon = daemon;
    this.registry = registry;
    this.trend = new Trend(registry, Clock.systemUTC());
  }

  List<Rates> trend() {
    return trend.bySecond();
  }

  Status status() {
    Health health = daemon.health();
    Readings now = new Readings(registry);
    Set<String> owed = daemon.owedSweeps();
    List<Status.RuleStatus> rules =
        daemon.rules().stream()
            .map(
                rule ->
                    new Status.RuleStatus(
                        rule.name(),
                        rule.spec().table(),
                        rule.spec().place().toString(),
                        state(rule, health, owed),
                        now.count("unstale.rule.commands", rule.name()),
                        now.count("unstale.keys.removed", rule.name()),
                        now.count("unstale.sweeps", rule.name()),
                        now.find("unstale.audit.fresh.ratio", rule.name()).orElse(null)))
            .toList();
    return new Status(
        about,
        health.role().label(),
        health.ready(),
        health.reason(),
        warnings(now, rules),
        health.role() == Role.STANDBY ? null : now.get("unstale.freshness.seconds"),
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt),
        trend.lastMinute(),
        now.count("unstale.retained.log.bytes"),
        owed.size(),
        now.get("unstale.sweep.progress.ratio"),
        rules);
  }

  private static List<String> warnings(Readings now, List<Status.RuleStatus> rules) {
    List<String> warnings = new ArrayList<>();
    if (now.get("unstale.reload.successful") == 0) {
      warnings.add(
          "the mapping files have a mistake, so older rules are running; the log names it");
    }
    if (now.get("unstale.degraded.rules") > 0) {
      warnings.add("the schema no longer serves every rule; the log says how to mend it");
    }
    if (now.get("unstale.replica.owed.seconds") > 5) {
      warnings.add("a replica is down or far behind, and its readers may cache old rows");
    }
    if (rules.stream()
        .anyMatch(rule -> rule.auditFreshRatio() != null && rule.auditFreshRatio() < 1)) {
      warnings.add("an audit has found stale keys; look at that rule and at its readers");
    }
    return warnings;
  }

  /** One at a time, so that many callers take no more than a core. */
  synchronized Why why(String key) {
    Health health = daemon.health();
    Readings now = new Readings(registry);
    Set<String> owed = daemon.owedSweeps();
    List<Why.Match> matches = new ArrayList<>();
    for (PlannedRule rule : daemon.rules()) {
      List<Action.Kind> actions = rule.spec().actionsOn(key, rule.table(), rule.lookupColumns());
      if (!actions.isEmpty()) {
        matches.add(
            new Why.Match(
                rule.name(),
                rule.spec().table(),
                rule.spec().place().toString(),
                actions.stream().map(Reports::word).toList(),
                state(rule, health, owed),
                now.find("unstale.last.sweep.timestamp.seconds", rule.name())
                    .map(seconds -> Instant.ofEpochMilli(Math.round(seconds * 1e3)).toString())
                    .orElse(null)));
      }
    }
    return new Why(
        health.role().label(),
        health.ready(),
        health.reason(),
        matches,
        daemon.history().find(key, INVALIDATIONS_SHOWN).stream()
            .map(Reports::invalidation)
            .toList(),
        daemon.history().since().toString());
  }

  private static Why.Invalidation invalidation(History.Entry entry) {
    return new Why.Invalidation(
        entry.at().toString(),
        word(entry.action()),
        entry.rule().name(),
        entry.rule().table(),
        word(entry.operation()),
        entry.place());
  }

  private static String state(PlannedRule rule, Health health, Set<String> owed) {
    if (!rule.problems().isEmpty()) {
      return "degraded";
    }
    if (health.role() != Role.ACTIVE) {
      return "not running";
    }
    return owed.contains(rule.id()) ? "sweep owed" : "exact";
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public void close() {
    trend.close();
  }
}
