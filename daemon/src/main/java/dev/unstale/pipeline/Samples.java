package dev.unstale.pipeline;

import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Audit;
import dev.unstale.mapping.Row;
import dev.unstale.mapping.RowChange;
import dev.unstale.plan.PlannedRule;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The keys that wait for an audit. The reader's thread adds them and notes each later change to
 * their rows, whether or not the rule fires for it: a rule that should have is what audits find.
 * The auditor's thread removes them.
 */
final class Samples {
  private static final int PER_RULE = 100;

  private final Map<String, Map<String, Sample>> byRule = new ConcurrentHashMap<>();
  private final CountDownLatch first = new CountDownLatch(1);

  /** The last change to a key's row. */
  record Change(PlannedRule rule, Audit audit, List<@Nullable String> parameters, long at) {}

  /** A key without its prefix. */
  static final class Sample {
    final String key;
    final long since;
    volatile Change last;

    private Sample(String key, Change change) {
      this.key = key;
      this.since = change.at();
      this.last = change;
    }
  }

  void notice(PlannedRule rule, Audit audit, RowChange change) {
    Map<String, Sample> samples =
        byRule.computeIfAbsent(rule.name(), name -> new ConcurrentHashMap<>());
    notice(rule, audit, change.before(), samples);
    notice(rule, audit, change.after(), samples);
  }

  private void notice(
      PlannedRule rule, Audit audit, @Nullable Row row, Map<String, Sample> samples) {
    String key = row == null ? null : audit.key(row);
    if (row == null || key == null) {
      return;
    }
    Sample known = samples.get(key);
    if (known == null && samples.size() >= PER_RULE) {
      return;
    }
    Change change = new Change(rule, audit, audit.parameters(row), System.nanoTime());
    if (known == null) {
      samples.put(key, new Sample(key, change));
      first.countDown();
    } else {
      known.last = change;
    }
  }

  /** Never returns if no rule has an audit. */
  void awaitFirst() throws InterruptedException {
    first.await();
  }

  List<Sample> all() {
    return byRule.values().stream().flatMap(samples -> samples.values().stream()).toList();
  }

  void remove(Sample sample) {
    requireNonNull(byRule.get(sample.last.rule().name())).remove(sample.key);
  }
}
