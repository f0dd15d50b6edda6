package dev.unstale.pipeline;

import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Row;
import dev.unstale.plan.PlannedRule;
import dev.unstale.source.Background;
import dev.unstale.source.LookupConnection;
import dev.unstale.source.SourceException;
import dev.unstale.source.Transaction;
import dev.unstale.source.ValuesRow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs lookups on a few threads with a connection each. A rule uses one thread at a time, so a slow
 * query holds up no other rule. A lookup that fails, or waits too long, becomes a sweep.
 */
final class Lookups implements AutoCloseable {
  private static final int THREADS = 4;
  private static final long MAX_WAITING_BYTES = 8 << 20;
  private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(30);
  private static final long QUICK_FAILURE = TimeUnit.MILLISECONDS.toNanos(100);

  private final ExecutorService workers =
      Executors.newFixedThreadPool(THREADS, Background.named("lookup"));
  private final Queue<LookupConnection> spare = new ConcurrentLinkedQueue<>();
  private final Map<String, Lane> lanes = new HashMap<>();
  private final Supplier<LookupConnection> connect;
  private final Pace pace;
  private final Sweeper sweeper;
  private final Metrics metrics;
  private final CompletableFuture<?> failure;

  /** One rule's lookups in one batch. Rows with equal parameters share a query. */
  static final class Requests {
    private static final int ROW_BYTES = 400;

    private final PlannedRule rule;
    private final int[] usedColumns;
    private final Map<List<@Nullable String>, Map<Row, Origin>> rows = new LinkedHashMap<>();
    private long bytes;

    Requests(PlannedRule rule) {
      List<Column> columns = requireNonNull(rule.table()).columns();
      Set<String> used = requireNonNull(rule.compiled()).columns();
      this.rule = rule;
      this.usedColumns =
          IntStream.range(0, columns.size())
              .filter(i -> used.contains(columns.get(i).name()))
              .toArray();
    }

    /** Keeps only what the rule reads of the row, and returns how much memory that took. */
    long add(List<@Nullable String> parameters, Row row, Origin origin) {
      Map<Integer, Optional<String>> values = new HashMap<>();
      IntStream.of(usedColumns)
          .filter(row::has)
          .forEach(i -> values.put(i, Optional.ofNullable(row.text(i))));
      ValuesRow copy = new ValuesRow(values);
      long added =
          rows.computeIfAbsent(parameters, equal -> new HashMap<>()).put(copy, origin) == null
              ? ROW_BYTES + copy.length()
              : 0;
      bytes += added;
      return added;
    }
  }

  /** Takes the batches that some requests produce. */
  interface Results {
    void add(Batch found);

    void awaitRoom() throws InterruptedException;

    void end();
  }

  private record Job(
      Requests requests, List<Transaction> transactions, Results results, long since) {}

  /** A rule's jobs. The one at the head is running. */
  private static final class Lane {
    final Deque<Job> jobs = new ArrayDeque<>();
    long bytes;
  }

  Lookups(
      Supplier<LookupConnection> connect,
      Pace pace,
      Sweeper sweeper,
      Metrics metrics,
      CompletableFuture<?> failure) {
    this.connect = connect;
    this.pace = pace;
    this.sweeper = sweeper;
    this.metrics = metrics;
    this.failure = failure;
  }

  /** The transactions must be visible on the primary, or the queries would not see their rows. */
  synchronized void run(Requests requests, List<Transaction> transactions, Results results) {
    Job job = new Job(requests, transactions, results, System.nanoTime());
    Lane lane = lanes.computeIfAbsent(requests.rule.id(), id -> new Lane());
    if (!lane.jobs.isEmpty()
        && (lane.bytes > MAX_WAITING_BYTES
            || job.since() - lane.jobs.element().since() > MAX_WAIT)) {
      abandonWaiting(lane, "its lookups could not keep up");
    }
    lane.jobs.add(job);
    lane.bytes += requests.bytes;
    if (lane.jobs.size() == 1) {
      startNext(lane);
    }
  }

  private void startNext(Lane lane) {
    Job job = lane.jobs.element();
    workers.execute(Threads.reporting(failure, () -> finish(lane, work(job))));
  }

  private synchronized void finish(Lane lane, Optional<String> failed) {
    // The others would fail alike, each after its timeout.
    failed.ifPresent(cause -> abandonWaiting(lane, cause));
    lane.bytes -= lane.jobs.remove().requests().bytes;
    if (!lane.jobs.isEmpty()) {
      startNext(lane);
    }
  }

  private void abandonWaiting(Lane lane, String cause) {
    while (lane.jobs.size() > 1) {
      Job job = lane.jobs.removeLast();
      lane.bytes -= job.requests().bytes;
      abandon(job, batchFor(job), cause);
    }
  }

  private static void abandon(Job job, Batch batch, String cause) {
    batch.sweep(cause);
    job.results().add(batch);
    job.results().end();
  }

  private Batch batchFor(Job job) {
    Batch batch = new Batch(sweeper, 1);
    batch.addTransactions(job.transactions());
    batch.from(job.requests().rule, null);
    return batch;
  }

  /** Returns why it failed, if it did. */
  private Optional<String> work(Job job) throws InterruptedException {
    PlannedRule rule = job.requests().rule;
    Batch batch = batchFor(job);
    for (Map.Entry<List<@Nullable String>, Map<Row, Origin>> request :
        job.requests().rows.entrySet()) {
      pace.await(1);
      List<Row> found;
      try {
        found = query(rule, request.getKey());
        metrics.lookedUp(rule, true);
      } catch (SourceException e) {
        metrics.lookedUp(rule, false);
        abandon(job, batch, String.valueOf(e.getMessage()));
        return Optional.ofNullable(e.getMessage());
      }
      for (Map.Entry<Row, Origin> row : request.getValue().entrySet()) {
        for (Row other : found) {
          batch.causedBy(row.getValue());
          requireNonNull(rule.compiled()).applyLookup(row.getKey(), other, batch);
          if (batch.isFull()) {
            job.results().add(batch);
            job.results().awaitRoom();
            batch = batchFor(job);
          }
        }
      }
    }
    job.results().add(batch);
    job.results().end();
    return Optional.empty();
  }

  private List<Row> query(PlannedRule rule, List<@Nullable String> parameters) {
    LookupConnection reused = spare.poll();
    LookupConnection connection = reused == null ? connect.get() : reused;
    long start = System.nanoTime();
    try {
      List<Row> rows = connection.run(rule.query(), parameters);
      spare.add(connection);
      return rows;
    } catch (SourceException e) {
      connection.close();
      // The server may have closed the connection while it lay idle, which is not worth a sweep.
      if (reused != null && System.nanoTime() - start < QUICK_FAILURE) {
        return query(rule, parameters);
      }
      throw e;
    } finally {
      if (workers.isShutdown()) {
        closeSpare();
      }
    }
  }

  private void closeSpare() {
    for (LookupConnection connection = spare.poll();
        connection != null;
        connection = spare.poll()) {
      connection.close();
    }
  }

  @Override
  public void close() {
    workers.shutdownNow();
    closeSpare();
  }
}
