package dev.unstale.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import dev.unstale.cache.CacheConnection;
import dev.unstale.cache.CacheException;
import dev.unstale.mapping.Audit.Result;
import dev.unstale.mapping.Audit.Verdict;
import dev.unstale.mapping.Row;
import dev.unstale.pipeline.Samples.Change;
import dev.unstale.pipeline.Samples.Sample;
import dev.unstale.plan.PlannedRule;
import dev.unstale.source.LookupConnection;
import dev.unstale.source.Seat;
import dev.unstale.source.SourceException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares sampled keys with their rows, on a thread and a database connection of its own.
 *
 * <p>A mismatch may only mean that an invalidation is on its way. So a key is called stale after
 * three more steps. A heartbeat sent after the query comes back, which shows that every commit that
 * the query saw has been read, and none touched the row. Every batch up to then has its last pass.
 * And the key still disagrees with the row that the query found.
 */
final class Auditor implements Threads.Job {
  private static final Logger LOG = LoggerFactory.getLogger(Auditor.class);
  private static final long TICK_MILLIS = 200;
  private static final long WARN_EVERY = TimeUnit.MINUTES.toNanos(1);

  /** It rests this many times as long as a query took, so it uses 5% of a connection at most. */
  private static final int REST_FACTOR = 19;

  /** A row that never rests gives up its place after this many times its audit's wait. */
  private static final int PATIENCE = 3;

  private final Map<Sample, Suspicion> suspicions = new HashMap<>();
  private final Map<List<Object>, Long> warnedAt = new HashMap<>();
  private final Samples samples;
  private final long relayNanos;
  private final Supplier<LookupConnection> connect;
  private final CacheConnection cache;
  private final Passes passes;
  private final Sweeper sweeper;
  private final Metrics metrics;
  private @Nullable LookupConnection connection;

  /**
   * {@code heard} says whether {@code at} is the time of the query, or of the heartbeat's return.
   */
  private record Suspicion(Change change, List<Row> rows, boolean heard, long at) {}

  Auditor(
      Samples samples,
      Supplier<LookupConnection> connect,
      CacheConnection cache,
      Passes passes,
      Sweeper sweeper,
      Seat seat,
      Metrics metrics) {
    // A heartbeat does not pass through a connector, which may be this far behind it.
    this.relayNanos = seat.isShared() ? Session.FRESH_FOR.toNanos() : 0;
    this.samples = samples;
    this.connect = connect;
    this.cache = cache;
    this.passes = passes;
    this.sweeper = sweeper;
    this.metrics = metrics;
  }

  @Override
  public void run() throws InterruptedException {
    try {
      while (true) {
        samples.awaitFirst();
        Thread.sleep(TICK_MILLIS);
        for (Sample sample : samples.all()) {
          if (isDoneWith(sample)) {
            suspicions.remove(sample);
            samples.remove(sample);
          }
        }
      }
    } finally {
      disconnect();
    }
  }

  private boolean isDoneWith(Sample sample) throws InterruptedException {
    Suspicion suspicion = suspicions.get(sample);
    try {
      return suspicion == null ? inspect(sample) : confirm(sample, suspicion);
    } catch (SourceException | CacheException e) {
      disconnect();
      report(sample.last.rule(), Verdict.skipped(String.valueOf(e.getMessage())));
      return true;
    }
  }

  private boolean inspect(Sample sample) throws InterruptedException {
    Change change = sample.last;
    long wait = change.audit().after().toNanos();
    if (System.nanoTime() - change.at() < wait) {
      return System.nanoTime() - sample.since > PATIENCE * wait;
    }
    Collection<JsonNode> values = read(sample, change).values();
    if (values.isEmpty()) {
      return true;
    }
    List<Row> rows = query(change);
    List<Verdict> verdicts =
        values.stream().map(value -> change.audit().judge(value, rows)).toList();
    if (verdicts.stream().anyMatch(verdict -> verdict.result() == Result.STALE)) {
      suspicions.put(sample, new Suspicion(change, rows, false, System.nanoTime()));
      return false;
    }
    verdicts.forEach(verdict -> report(change.rule(), verdict));
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // Each change is an object of its own.
  private boolean confirm(Sample sample, Suspicion suspicion) {
    Change change = suspicion.change();
    if (!suspicion.heard()) {
      if (metrics.freshAsOf() > suspicion.at() + relayNanos) {
        suspicions.put(sample, new Suspicion(change, suspicion.rows(), true, System.nanoTime()));
      }
      return false;
    }
    if (!passes.hasFinishedAllBefore(suspicion.at()) || !sweeper.owed().isEmpty()) {
      return false;
    }
    Map<String, JsonNode> values = read(sample, change);
    if (sample.last == change) {
      values.forEach(
          (key, value) -> settle(change, key, change.audit().judge(value, suspicion.rows())));
    }
    return true;
  }

  private void settle(Change change, String key, Verdict verdict) {
    if (verdict.result() == Result.STALE) {
      cache.unlink(key);
    }
    report(change.rule(), verdict);
  }

  /** What the key holds under each of its prefixes. */
  private Map<String, JsonNode> read(Sample sample, Change change) {
    Map<String, JsonNode> values = new HashMap<>();
    for (String prefix : change.audit().prefixes()) {
      String key = prefix + sample.key;
      CachedValue.of(cache.read(key, CachedValue.MAX_BYTES))
          .ifPresent(value -> values.put(key, value));
    }
    return values;
  }

  private List<Row> query(Change change) throws InterruptedException {
    if (connection == null) {
      connection = connect.get();
    }
    long start = System.nanoTime();
    try {
      return connection.run(change.rule().auditQuery(), change.parameters());
    } finally {
      TimeUnit.NANOSECONDS.sleep(REST_FACTOR * (System.nanoTime() - start));
    }
  }

  private void report(PlannedRule rule, Verdict verdict) {
    metrics.ofRule(rule.name(), meters -> meters.audited(verdict.result()));
    List<Object> topic = List.of(rule.name(), verdict.result());
    long now = System.nanoTime();
    if (verdict.result() != Result.FRESH
        && now - warnedAt.getOrDefault(topic, now - WARN_EVERY) >= WARN_EVERY) {
      warnedAt.put(topic, now);
      LOG.warn(
          "{}: the audit of rule {} {}: {}",
          rule.spec().place(),
          rule.name(),
          verdict.result() == Result.STALE ? "removed a stale key" : "skipped a key",
          verdict.detail());
    }
  }

  private void disconnect() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }
}
