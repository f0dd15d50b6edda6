package dev.unstale.source;

import java.util.concurrent.ThreadFactory;

/** Makes threads that may be stuck on a socket and must not keep the JVM alive. */
public final class Background {
  private Background() {}

  public static Thread start(String name, Runnable job) {
    Thread thread = named(name).newThread(job);
    thread.start();
    return thread;
  }

  public static ThreadFactory named(String name) {
    return job -> {
      Thread thread = new Thread(job, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
