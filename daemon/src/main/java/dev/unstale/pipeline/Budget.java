package dev.unstale.pipeline;

import java.time.Duration;

/** Bounds the memory of batches that are not finished, by making their producers wait. */
final class Budget {
  private final long limit;
  private long used;
  private long lastFreed = System.nanoTime();
  private boolean closed;

  Budget(long limit) {
    this.limit = limit;
  }

  synchronized void take(long bytes) {
    used += bytes;
  }

  synchronized void free(long bytes) {
    used -= bytes;
    lastFreed = System.nanoTime();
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

  synchronized Duration sinceFreed() {
    return Duration.ofNanos(System.nanoTime() - lastFreed);
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
