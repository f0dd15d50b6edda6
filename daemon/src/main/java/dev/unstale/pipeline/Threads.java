package dev.unstale.pipeline;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Keeps threads from dying unnoticed. */
final class Threads {
  private Threads() {}

  /** Work that ends when its thread is interrupted. */
  interface Job {
    void run() throws InterruptedException;
  }

  /** Waits for a while, or until {@code end} completes. If that fails, so does this. */
  static void pause(CompletableFuture<?> end, long millis) {
    try {
      end.get(millis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      // All is well.
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Wraps a job so that a failure of it completes {@code failure}. */
  static Runnable reporting(CompletableFuture<?> failure, Job job) {
    return () -> {
      try {
        job.run();
      } catch (InterruptedException e) {
        // Its owner has closed it.
      } catch (RuntimeException | Error e) {
        failure.completeExceptionally(e);
      }
    };
  }
}
