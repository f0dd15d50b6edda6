package dev.unstale.pipeline;

import dev.unstale.cache.CacheConnection;
import dev.unstale.cache.Pass;
import dev.unstale.cache.Receipt;
import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import dev.unstale.source.Position;
import dev.unstale.source.Transaction;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sees each batch through, from its first pass to its last.
 *
 * <p>Any thread may submit a batch, and sends its first pass itself. All later work is posted to
 * the passes' thread, which alone touches a {@link Pending} and the classes that hold one.
 */
final class Passes implements Threads.Job, Visibility.Listener {
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long AWAITED_TICK = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long IDLE_TICK = TimeUnit.SECONDS.toNanos(1);
  private static final long MEMORY_BYTES = 24 << 20;

  /** A sweep that must wait longer than this for slow readers also runs at once. */
  private static final Duration SWEEP_TWICE_BEYOND = Duration.ofSeconds(2);

  private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();

  private final AtomicInteger numbers = new AtomicInteger();
  private final Budget budget = new Budget(MEMORY_BYTES);
  private final Ledger ledger = new Ledger(budget);
  private final Merger merger = new Merger(ledger, this);
  private final Repeats repeats;
  private final Barriers barriers;
  private final CacheConnection cache;
  private final Visibility visibility;
  private final Sweeper sweeper;
  private final PendingLookups lookups;
  private final Overflow overflow;
  private final DatabaseClock clock;
  private final History history;
  private final Metrics metrics;
  private final CompletableFuture<?> failure;
  private volatile @Nullable Thread thread;
  private volatile boolean raiseCounters;
  private volatile boolean idle = true;
  private volatile boolean raising;

  private volatile long finishedBefore = System.nanoTime();

  Passes(
      CacheConnection cache,
      Visibility visibility,
      Sweeper sweeper,
      Lookups lookups,
      DatabaseClock clock,
      History history,
      Metrics metrics,
      CompletableFuture<?> failure) {
    this.history = history;
    this.cache = cache;
    this.visibility = visibility;
    this.sweeper = sweeper;
    this.lookups = new PendingLookups(lookups, ledger, budget, this::submitFound, this::post);
    this.clock = clock;
    this.metrics = metrics;
    this.failure = failure;
    this.repeats = new Repeats(ledger, cache.window(), this::repeat);
    this.barriers = new Barriers(ledger, repeats);
    this.overflow = new Overflow(ledger, budget, repeats, visibility, sweeper);
  }

  /** Sends a batch's first pass. The result completes when the cache can take another. */
  CompletableFuture<?> submit(Batch batch, @Nullable Pending parent) {
    int number = numbers.incrementAndGet();
    boolean raise = raiseCounters || (parent != null && parent.raiseCounters);
    long sentAt = System.nanoTime();
    Receipt receipt =
        cache.apply(batch.commands(), new Pass(Pass.Stage.EARLY, number, raise), metrics);
    Pending pending = new Pending(batch, number, sentAt, raise, parent);
    // A backlog's batches are dropped at once, before the collector would have to move them.
    boolean urgent = !pending.lookups.isEmpty() || batch.isFull();
    budget.take(pending.bytes + Pending.OWN_BYTES);
    post(() -> ledger.add(pending));

    whenAnswered(
        receipt,
        outcome -> {
          long answeredAt = clock.nowMicros();
          post(() -> firstPassDone(pending, outcome, answeredAt));
          // Woken any sooner, the thread would compete with the first pass for a core.
          if (urgent || idle) {
            LockSupport.unpark(thread);
          }
        });
    return receipt.acknowledged();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The budget is what holds lookups back.
  private void submitFound(Batch found, Pending parent) {
    submit(found, parent);
  }

  private void repeat(Collection<Command> commands, Pass pass, Consumer<Receipt.Outcome> answered) {
    metrics.repeated(commands.size());
    whenAnswered(
        cache.apply(commands, pass, metrics),
        outcome -> {
          post(() -> answered.accept(outcome));
          if (repeats.isHeldBack()) {
            LockSupport.unpark(thread);
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled here.
  private void whenAnswered(Receipt receipt, Consumer<Receipt.Outcome> then) {
    receipt
        .completed()
        .thenAccept(then.andThen(metrics::answered))
        .exceptionally(
            error -> {
              failure.completeExceptionally(error);
              return null;
            });
  }

  private void post(Runnable work) {
    posted.add(work);
  }

  private void firstPassDone(Pending batch, Receipt.Outcome outcome, long answeredAt) {
    if (!batch.commands.isEmpty()) {
      for (Transaction transaction : batch.transactions) {
        if (transaction.timed()) {
          metrics.lag(answeredAt - transaction.committedAtMicros());
        }
      }
    }
    if (batch.rules.isEmpty()) {
      ledger.finish(batch);
      return;
    }
    metrics.sent(batch.commands);
    history.add(batch.commands, batch.origins);
    batch.origins = List.of();
    if (outcome.refused()) {
      repeats.retry(batch, batch.commands);
    }
    visibility.await(batch);
  }

  @Override
  public void shownByPrimary(Pending batch) {
    lookups.start(batch);
  }

  @Override
  public void shown(Pending batch, boolean byAll) {
    repeats.plan(batch, byAll);
    if (byAll || !batch.quiet) {
      // A stand-in for DDL is shown by any sighting, however old, so the wait starts no earlier
      // than this.
      long since = Math.max(batch.visibleAt, batch.sentAt);
      sweeper.schedule(batch.sweeps, since, batch.quiet ? null : SWEEP_TWICE_BEYOND);
    }
    if (byAll) {
      batch.shownByAll = true;
      sweeper.keepPromises(batch.sweeps);
      batch.sweeps = List.of();
      ledger.pay(batch);
    }
  }

  @Override
  public void run() throws InterruptedException {
    thread = Thread.currentThread();
    while (!Thread.interrupted()) {
      long start = System.nanoTime();
      boolean toRaise = raiseCounters;
      for (Runnable work = posted.poll(); work != null; work = posted.poll()) {
        work.run();
      }
      visibility.check(merger);
      merger.flush();
      barriers.check();
      repeats.sendDue();
      ledger.advance();
      overflow.check();
      lookups.check();
      Pending oldest = ledger.oldest();
      idle = oldest == null;
      finishedBefore = oldest == null ? start : oldest.sentAt;
      raising = toRaise || (oldest != null && oldest.raiseCounters);
      boolean awaited = budget.isSpent() || barriers.areOpen();
      LockSupport.parkNanos(awaited ? AWAITED_TICK : isIdle() ? IDLE_TICK : TICK);
    }
  }

  void awaitRoom() throws InterruptedException {
    budget.awaitRoom();
  }

  /**
   * Completes when every batch so far has had a pass after it became visible, or become a sweep.
   */
  CompletableFuture<Void> barrier() {
    CompletableFuture<Void> passed = new CompletableFuture<>();
    post(() -> barriers.add(passed));
    LockSupport.unpark(thread);
    return passed;
  }

  int window() {
    return cache.window();
  }

  Command probe() {
    return cache.probe(Action.Kind.UNLINK);
  }

  /** Every change up to here has had its last pass, or its rule has been promised a sweep. */
  @Nullable Position position() {
    return ledger.position();
  }

  /** The same for the batches that were submitted before a moment, by {@link System#nanoTime}. */
  boolean hasFinishedAllBefore(long moment) {
    return finishedBefore > moment;
  }

  /** No batch from before this moment still waits for a lookup to name its keys. */
  long lookedUpBefore() {
    return lookups.doneBefore();
  }

  boolean isIdle() {
    return posted.isEmpty() && idle;
  }

  boolean isRefused() {
    return repeats.isRefused();
  }

  /** Has counters jump to the clock, while changes are replayed on a cache that has lost bumps. */
  void raiseCounters(boolean raise) {
    raiseCounters = raise;
    if (raise) {
      raising = true;
    }
  }

  /** Whether any of that replay is unfinished. */
  boolean isRaisingCounters() {
    return raising;
  }

  /** Trades the batches that have been stuck for a while for sweeps, so that the position moves. */
  void giveUpWaiting() {
    post(overflow::shedStuck);
  }

  /** Releases whoever waits for room. */
  void close() {
    budget.close();
  }
}
