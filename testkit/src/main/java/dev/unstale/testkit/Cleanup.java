package dev.unstale.testkit;

import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Closes whatever is still open when the JVM exits, newest first, so that a process ends before its
 * folder goes. Any thread may call; what is registered must bear being closed twice.
 */
final class Cleanup {
  private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();
  private static boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::closeAll, "testkit-cleanup"));
  }

  private Cleanup() {}

  /** Opens a resource, unless the JVM is exiting and nobody would be left to close it. */
  static synchronized <T extends AutoCloseable> T open(Callable<T> opener) {
    if (exiting) {
      throw new IllegalStateException("the JVM is exiting");
    }
    T resource = Attempt.get(opener);
    OPEN.push(resource);
    return resource;
  }

  static void forget(AutoCloseable resource) {
    OPEN.remove(resource);
  }

  /** Runs one step of a close, which must neither throw nor be cut short by an interrupt. */
  static void quietly(Attempt.Step step) {
    boolean interrupted = Thread.interrupted();
    try {
      step.run();
    } catch (Exception e) {
      System.err.println("Could not clean up: " + e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void closeAll() {
    synchronized (Cleanup.class) {
      exiting = true;
    }
    for (AutoCloseable resource : OPEN) {
      quietly(resource::close);
    }
  }
}
