package dev.unstale.client;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One caller's wait for someone else's load. The longer that has lasted, the less often it looks.
 */
final class Patience {
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);

  private final long start = System.nanoTime();
  private final long limit;

  Patience(Duration limit) {
    this.limit = limit.toNanos();
  }

  boolean isOver() {
    return System.nanoTime() - start >= limit;
  }

  /** Returns how long it meant to pause, in nanoseconds. */
  long pause() {
    long nanos = Math.min(LONGEST_PAUSE, (System.nanoTime() - start) / 2);
    LockSupport.parkNanos(nanos);
    return nanos;
  }
}
