package dev.unstale.pipeline;

import dev.unstale.cache.CacheConnection;
import dev.unstale.source.Background;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Witness;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The parts that carry changes to the cache for one session, wired together, and their threads. */
final class Pipeline implements AutoCloseable {
  private final CompletableFuture<Void> failure = new CompletableFuture<>();
  private final List<Thread> threads = new ArrayList<>();
  private final Witness witness;
  private final Lookups lookups;

  final DatabaseClock clock;
  final CatalogWatch watch;
  final Sweeper sweeper;
  final Passes passes;
  final Batcher batcher;

  Pipeline(Setup setup, Admission admission, Backoff backoff, History history, Metrics metrics) {
    DatabaseConnection database = admission.database();
    CacheConnection cache = admission.cache();
    List<ReplicaWatch> replicas =
        setup.replicas().stream()
            .map(replica -> new ReplicaWatch(replica, database, metrics))
            .toList();
    this.clock = new DatabaseClock(setup.clock());
    this.watch = new CatalogWatch(admission.plan(), admission.voucher(), database, metrics);
    this.sweeper =
        new Sweeper(
            new SweepScan(cache, watch::sweepOf, new Pace(setup.limits().sweepRate()), metrics),
            backoff,
            metrics);
    this.lookups =
        new Lookups(
            database::openLookups,
            new Pace(setup.limits().lookupRate()),
            sweeper,
            metrics,
            failure);
    this.witness = database.openWitness();
    this.passes =
        new Passes(
            cache,
            new Visibility(witness, replicas, metrics),
            sweeper,
            lookups,
            clock,
            history,
            metrics,
            failure);
    Samples samples = new Samples();
    this.batcher = new Batcher(passes, sweeper, watch, samples, clock, metrics);
    add("passes", passes);
    add("sweeper", sweeper);
    add(
        "auditor",
        new Auditor(
            samples, database::openLookups, cache, passes, sweeper, admission.seat(), metrics));
    replicas.forEach(replica -> add("replica", replica));
  }

  private void add(String name, Threads.Job job) {
    threads.add(Background.named(name).newThread(Threads.reporting(failure, job)));
  }

  /** Call this once the stream is open: a sweep before that would leave the changes in between. */
  void start() {
    threads.forEach(Thread::start);
  }

  /** Whether the stream accounts for every change to every rule's rows. */
  boolean canVouch() {
    return sweeper.owed().isEmpty() && watch.plan().blindRules().isEmpty();
  }

  /** Completes, exceptionally, when any part fails. */
  CompletableFuture<Void> failure() {
    return failure;
  }

  @Override
  public void close() {
    batcher.close();
    passes.close();
    threads.forEach(Thread::interrupt);
    lookups.close();
    witness.close();
  }
}
