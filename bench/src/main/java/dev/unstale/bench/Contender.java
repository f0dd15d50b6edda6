package dev.unstale.bench;

import dev.unstale.testkit.Wait;
import java.time.Duration;

/** A process that invalidates the cache: the daemon or a baseline. */
public interface Contender extends AutoCloseable {
  /** Starts the process, without waiting for it. */
  void launch();

  /** Whether it says that it streams and owes nothing. */
  boolean isReady();

  boolean isAlive();

  long pid();

  void pause();

  void resume();

  /** Asks it to stop, and returns its exit code. */
  int stop();

  void kill();

  String log();

  @Override
  void close();

  default Contender start() {
    launch();
    Wait.until(Duration.ofMinutes(2), () -> !isAlive() || isReady(), () -> "not ready:\n" + log());
    if (!isAlive()) {
      throw new IllegalStateException("exited while starting:\n" + log());
    }
    return this;
  }
}
