package dev.unstale.pipeline;

import java.util.concurrent.TimeUnit;

/** Spaces work out to a rate. Time that went unused counts for a tenth of a second at most. */
final class Pace {
  private static final long BURST = TimeUnit.MILLISECONDS.toNanos(100);

  private final double nanosEach;
  private long next = System.nanoTime() - BURST;

  Pace(int perSecond) {
    this.nanosEach = 1e9 / perSecond;
  }

  void await(int units) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(reserve(units));
  }

  private synchronized long reserve(int units) {
    long now = System.nanoTime();
    long start = Math.max(next, now - BURST);
    next = start + (long) (units * nanosEach);
    return start - now;
  }
}
