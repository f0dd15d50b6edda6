package dev.unstale.pipeline;

import dev.unstale.mapping.Mappings;
import dev.unstale.mapping.Problem;
import dev.unstale.mapping.RuleSpec;
import dev.unstale.plan.Plan;
import dev.unstale.source.DatabaseConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which mappings run. Changed files take over only if all their new rules can be served.
 */
final class Reloader {
  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
  private static final long RETRY = TimeUnit.SECONDS.toNanos(3);

  private final MappingFeed feed;
  private final Metrics metrics;
  private Mappings current;

  /** Files that read well but that the database cannot serve. It may once setup has run. */
  private @Nullable Mappings candidate;

  private List<Problem> reported = List.of();
  private long nextTry;

  Reloader(Mappings first, MappingFeed feed, Metrics metrics) {
    this.current = first;
    this.feed = feed;
    this.metrics = metrics;
  }

  Mappings current() {
    return current;
  }

  /** Looks at the files, and says whether {@link #current} has changed. */
  boolean poll(DatabaseConnection database) {
    List<Problem> problems = new ArrayList<>();
    Optional<Mappings> read = feed.poll(problems::add);
    if (read.isPresent()) {
      candidate = problems.isEmpty() ? read.get() : null;
      nextTry = System.nanoTime();
      reported = List.of();
      reject(problems);
    }
    if (candidate == null || System.nanoTime() < nextTry) {
      return false;
    }
    nextTry = System.nanoTime() + RETRY;
    Set<String> running =
        current.rules().stream().map(RuleSpec::fingerprint).collect(Collectors.toSet());
    problems.addAll(
        new Plan(candidate, database, null).problems(rule -> !running.contains(rule.id())));
    if (!problems.isEmpty()) {
      reject(problems);
      return false;
    }
    current = candidate;
    candidate = null;
    metrics.reloaded(true);
    LOG.info("reloaded the mappings: {} rules", current.rules().size());
    return true;
  }

  private void reject(List<Problem> problems) {
    if (!problems.equals(reported)) {
      reported = List.copyOf(problems);
      metrics.reloaded(false);
      problems.forEach(problem -> LOG.error("keeping the old mappings: {}", problem));
    }
  }
}
