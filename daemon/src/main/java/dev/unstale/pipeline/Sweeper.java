package dev.unstale.pipeline;

import dev.unstale.plan.PlannedRule;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps account of the sweeps that rules are owed, and runs them on its own thread, all that are
 * due in one scan.
 *
 * <p>A sweep is promised as soon as its cause is known, and scheduled when that cause has become
 * visible. A rule is owed one from the promise until a scan that began late enough has ended.
 */
final class Sweeper implements Threads.Job {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final int NAMES_SHOWN = 5;

  private final Map<String, Integer> promised = new HashMap<>();
  private final Map<String, Due> scheduled = new HashMap<>();
  private final Set<String> running = new HashSet<>();
  private final Map<String, Set<String>> causes = new LinkedHashMap<>();
  private final SweepScan scan;
  private final Backoff backoff;
  private final Metrics metrics;

  /** One scan must start at {@code first}, and one no earlier than {@code last}. */
  private record Due(PlannedRule rule, long first, long last) {
    Due and(Due later) {
      return new Due(later.rule, Math.min(first, later.first), Math.max(last, later.last));
    }
  }

  Sweeper(SweepScan scan, Backoff backoff, Metrics metrics) {
    this.scan = scan;
    this.backoff = backoff;
    this.metrics = metrics;
  }

  synchronized void promise(PlannedRule rule, String cause) {
    if (!isOwed(rule.id())) {
      causes.computeIfAbsent(cause, same -> new LinkedHashSet<>()).add(rule.name());
    }
    promised.merge(rule.id(), 1, Integer::sum);
  }

  /** Ends one promise for each rule, after it has been scheduled or made again elsewhere. */
  synchronized void keepPromises(List<PlannedRule> rules) {
    rules.forEach(
        rule -> promised.computeIfPresent(rule.id(), (id, count) -> count == 1 ? null : count - 1));
  }

  /**
   * Schedules a sweep of each rule for its {@code repeat_after} after {@code visibleAt}.
   *
   * @param alsoAtOnceBeyond if the wait is longer than this, another sweep runs at once
   */
  synchronized void schedule(
      List<PlannedRule> rules, long visibleAt, @Nullable Duration alsoAtOnceBeyond) {
    for (PlannedRule rule : rules) {
      Duration wait = rule.spec().repeatAfter();
      long due = visibleAt + wait.toNanos();
      boolean twice = alsoAtOnceBeyond != null && wait.compareTo(alsoAtOnceBeyond) > 0;
      scheduled.merge(rule.id(), new Due(rule, twice ? visibleAt : due, due), Due::and);
      notifyAll();
    }
  }

  /** The ids of the rules that are owed a sweep. */
  synchronized Set<String> owed() {
    Set<String> ids = new HashSet<>(promised.keySet());
    ids.addAll(scheduled.keySet());
    ids.addAll(running);
    return ids;
  }

  private boolean isOwed(String id) {
    return promised.containsKey(id) || scheduled.containsKey(id) || running.contains(id);
  }

  /** Whether a rule that can only ever be swept should be swept again now. */
  synchronized boolean isRested(PlannedRule rule) {
    // A promise does not count: it stands for as long as a replica is dead.
    return !scheduled.containsKey(rule.id())
        && !running.contains(rule.id())
        && backoff.notBefore(rule.id()) < System.nanoTime();
  }

  synchronized boolean isRunning() {
    return !running.isEmpty();
  }

  /** Logs why sweeps have come to be owed, a line for each cause. */
  synchronized void logCauses() {
    causes.forEach((cause, names) -> LOG.warn("a sweep is owed to {}: {}", list(names), cause));
    causes.clear();
  }

  synchronized String describe() {
    return running.isEmpty()
        ? "a sweep is owed"
        : "a sweep is running, " + Math.round(100 * scan.progress()) + "% done";
  }

  @Override
  public void run() throws InterruptedException {
    while (true) {
      List<PlannedRule> rules = awaitDue();
      long start = System.nanoTime();
      SweepScan.Result outcome = scan.run(rules);
      finish(rules, start, outcome.again().isPresent());
      LOG.info(
          "swept {} in {} ms and removed {} {}{}",
          list(rules.stream().map(PlannedRule::name).toList()),
          TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
          outcome.removed(),
          outcome.removed() == 1 ? "key" : "keys",
          outcome.again().map(why -> "; it is owed again, because " + why).orElse(""));
    }
  }

  private synchronized List<PlannedRule> awaitDue() throws InterruptedException {
    while (true) {
      long now = System.nanoTime();
      long next =
          scheduled.values().stream()
              .mapToLong(this::startOf)
              .min()
              .orElse(now + Long.MAX_VALUE / 2);
      if (next <= now) {
        logCauses();
        List<Due> due = scheduled.values().stream().filter(each -> startOf(each) <= now).toList();
        for (Due each : due) {
          running.add(each.rule().id());
          scheduled.compute(
              each.rule().id(),
              (id, same) ->
                  each.last() > now ? new Due(each.rule(), each.last(), each.last()) : null);
        }
        return due.stream().map(Due::rule).toList();
      }
      TimeUnit.NANOSECONDS.timedWait(this, next - now);
    }
  }

  private long startOf(Due due) {
    return Math.max(due.first(), backoff.notBefore(due.rule().id()));
  }

  private synchronized void finish(List<PlannedRule> rules, long start, boolean again) {
    for (PlannedRule rule : rules) {
      backoff.swept(rule.id(), start, System.nanoTime());
      if (again) {
        scheduled.merge(rule.id(), new Due(rule, start, start), (later, same) -> same.and(later));
      } else {
        metrics.swept(rule);
      }
    }
    running.clear();
  }

  private static String list(Collection<String> names) {
    String shown = names.stream().sorted().limit(NAMES_SHOWN).collect(Collectors.joining(", "));
    return names.size() > NAMES_SHOWN
        ? shown + " and " + (names.size() - NAMES_SHOWN) + " more rules"
        : shown;
  }
}
