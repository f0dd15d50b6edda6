package dev.unstale.pipeline;

import dev.unstale.source.ChangeLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Callers who wait for a position to be invalidated. They outlive a session. Any thread adds one,
 * and the main thread serves them, all that have come meanwhile with one heartbeat.
 */
final class Waiters {
  private static final int MAX = 2000;

  private final Set<Waiter> waiting = ConcurrentHashMap.newKeySet();
  private final Semaphore arrivals = new Semaphore(0);

  private record Waiter(String position, CompletableFuture<Void> done) {}

  /**
   * Completes once the position is invalidated. It fails with TimeoutException, with
   * IllegalArgumentException for a malformed position, or with RejectedExecutionException.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the future itself.
  CompletableFuture<Void> add(String position, Duration timeout) {
    if (waiting.size() >= MAX) {
      return CompletableFuture.failedFuture(
          new RejectedExecutionException(MAX + " callers are waiting already"));
    }
    Waiter waiter =
        new Waiter(
            position,
            new CompletableFuture<Void>().orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS));
    waiting.add(waiter);
    waiter.done().whenComplete((done, failure) -> waiting.remove(waiter));
    wake();
    return waiter.done();
  }

  void wake() {
    arrivals.release();
  }

  /** Waits for a while, or until someone wakes the main thread. */
  void sleep(long nanos) {
    try {
      if (arrivals.tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
        arrivals.drainPermits();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Those whose position the log has reached, so that a heartbeat sent now comes after it. */
  List<CompletableFuture<Void>> reachedBy(ChangeLog log) {
    List<Waiter> present = List.copyOf(waiting);
    if (present.isEmpty()) {
      return List.of();
    }
    Predicate<String> reached = log.reached();
    List<CompletableFuture<Void>> ready = new ArrayList<>();
    for (Waiter waiter : present) {
      try {
        if (reached.test(waiter.position())) {
          ready.add(waiter.done());
        }
      } catch (IllegalArgumentException e) {
        waiter.done().completeExceptionally(e);
      }
    }
    return ready;
  }
}
