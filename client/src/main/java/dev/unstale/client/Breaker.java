package dev.unstale.client;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * After three failures in a row, lets only one call a second try a server until one succeeds. Calls
 * that were under way together count as one failure, since one hiccup fails them all.
 */
final class Breaker {
  private static final int FAILURES = 3;
  private static final long PAUSE = TimeUnit.SECONDS.toNanos(1);

  private final AtomicLong nextTry = new AtomicLong();
  private volatile int failures;
  private volatile long answeredAt = System.nanoTime();
  private long failedAt;

  boolean allows() {
    if (failures < FAILURES) {
      return true;
    }
    long now = System.nanoTime();
    long next = nextTry.get();
    return now - next >= 0 && nextTry.compareAndSet(next, now + PAUSE);
  }

  void succeeded() {
    answeredAt = System.nanoTime();
    failures = 0;
  }

  boolean hasAnsweredSince(long time) {
    return answeredAt - time > 0;
  }

  /** Takes the time that the call began. Returns whether the breaker is open now. */
  synchronized boolean failed(long began) {
    int before = failures;
    if (before == 0 || began - failedAt >= 0) {
      failedAt = System.nanoTime();
      nextTry.set(failedAt + PAUSE);
      failures = Math.min(FAILURES, before + 1);
    }
    return failures == FAILURES;
  }
}
