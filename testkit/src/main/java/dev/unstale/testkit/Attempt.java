package dev.unstale.testkit;

import java.util.concurrent.Callable;

/** Turns checked exceptions into unchecked ones: a test can do nothing with them but fail. */
public final class Attempt {
  private Attempt() {}

  /** A step without a result. */
  public interface Step {
    void run() throws Exception;
  }

  public static <T> T get(Callable<T> step) {
    try {
      return step.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    } catch (Exception e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  public static void run(Step step) {
    get(
        () -> {
          step.run();
          return true;
        });
  }
}
