package dev.unstale.client;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * After several failures in a row, lets only one call a second try the cache until one succeeds.
 */
final class Breaker {
  private static final int FAILURES = 5;
  private static final long PAUSE = TimeUnit.SECONDS.toNanos(1);

  private final AtomicInteger failures = new AtomicInteger();
  private final AtomicLong nextTry = new AtomicLong();

  boolean allows() {
    if (failures.get() < FAILURES) {
      return true;
    }
    long now = System.nanoTime();
    long next = nextTry.get();
    return now - next >= 0 && nextTry.compareAndSet(next, now + PAUSE);
  }

  void succeeded() {
    if (failures.get() != 0) {
      failures.set(0);
    }
  }

  /** Returns whether the breaker is open now. */
  boolean failed() {
    nextTry.set(System.nanoTime() + PAUSE);
    return failures.updateAndGet(count -> Math.min(FAILURES, count + 1)) == FAILURES;
  }
}
