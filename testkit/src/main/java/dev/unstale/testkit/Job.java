package dev.unstale.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;

/** A running program, on this machine or in a container. */
public interface Job extends AutoCloseable {
  /** Sends a signal, named without its SIG. */
  void signal(String name);

  boolean isAlive();

  /** Returns the exit code, or fails if the program is still running after the limit. */
  int awaitExit(Duration limit);

  /** All that the program has printed. */
  String log();

  /** Ends the program at once. */
  @Override
  void close();

  /** Waits until the program serves, and fails with its log if it exits or takes too long. */
  default void awaitServing(String what, Callable<Boolean> serves) {
    Wait.until(
        Wait.PATIENCE,
        () -> !isAlive() || serves.call(),
        () -> what + " did not become ready:\n" + log());
    if (!isAlive()) {
      throw new IllegalStateException(
          what + " exited with " + awaitExit(Duration.ZERO) + ":\n" + log());
    }
  }

  /** Waits for a tool to finish, and fails with its log unless it succeeds. */
  default void complete(String what) {
    try {
      if (awaitExit(Wait.PATIENCE.multipliedBy(2)) != 0) {
        throw new IllegalStateException(what + " failed:\n" + log());
      }
    } finally {
      close();
    }
  }
}
