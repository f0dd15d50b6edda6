package dev.unstale.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Polls on the caller's thread. */
public final class Wait {
  /** Long enough for a server to start on a machine that is busy with other things. */
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private Wait() {}

  /** Waits for a condition. One that throws does not hold yet, as a starting server refuses. */
  public static void until(Duration limit, Callable<Boolean> condition, Supplier<String> problem) {
    long start = System.nanoTime();
    while (true) {
      Exception refusal = null;
      try {
        if (condition.call()) {
          return;
        }
      } catch (Exception e) {
        refusal = e;
      }
      if (System.nanoTime() - start > limit.toNanos()) {
        throw new IllegalStateException(problem.get(), refusal);
      }
      Attempt.run(() -> Thread.sleep(20));
    }
  }

  public static void until(Callable<Boolean> condition, String problem) {
    until(PATIENCE, condition, () -> problem);
  }
}
