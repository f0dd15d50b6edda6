package dev.unstale.pipeline;

import java.time.Duration;

/** Bounds the memory of batches that are not finished, by making their producers wait. */
final class Budget {
  private final long limit;
  private long used;
  private long unmovedSince = System.nanoTime();
  private boolean closed;

  Budget(long limit) {
    this.limit = limit;
  }

  synchronized void take(long bytes) {
    if (used <= limit) {
      unmovedSince = System.nanoTime();
    }
    used += bytes;
  }

  synchronized void free(long bytes) {
    used -= bytes;
    unmovedSince = System.nanoTime();
    if (used <= limit) {
      notifyAll();
    }
  }

  synchronized void awaitRoom() throws InterruptedException {
    while (used > limit && !closed) {
      wait();
    }
  }

  synchronized boolean isSpent() {
    return used > limit;
  }

  synchronized boolean isHalfSpent() {
    return used > limit / 2;
  }

  /** How long it has been spent without any of it being freed. */
  synchronized Duration spentFor() {
    return Duration.ofNanos(System.nanoTime() - unmovedSince);
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
