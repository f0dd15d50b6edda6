package dev.unstale.client;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The library's own threads, which never keep a JVM alive. */
final class Threads {
  private static final int RELOADERS = 4;
  private static final int WAITING_RELOADS = 256;

  private Threads() {}

  static ExecutorService forReloads() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            RELOADERS,
            RELOADERS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(WAITING_RELOADS),
            named("unstale-reload"));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  static ThreadFactory named(String name) {
    return job -> {
      Thread thread = new Thread(job, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
