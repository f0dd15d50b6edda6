package dev.unstale.bench.speed;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Prometheus;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The load of being watched: a Prometheus that scrapes, and the two requests that an open status
 * page makes as often. The browser itself would be on another machine.
 */
final class Watchers implements AutoCloseable {
  /** As in deploy/prometheus/prometheus.yml and in the page's script. */
  private static final int SECONDS = 2;

  private final ScheduledExecutorService page = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> polling;
  private final Prometheus prometheus;

  Watchers(Daemon daemon) {
    prometheus = Prometheus.scraping(SECONDS, daemon);
    polling =
        page.scheduleWithFixedDelay(
            () -> List.of("/status", "/trend").forEach(daemon::get), 0, SECONDS, TimeUnit.SECONDS);
  }

  /** Fails unless they have been at work. */
  void check() {
    if (polling.isDone()
        || !prometheus
            .query("max_over_time(unstale_changes_total[1h]) > 0")
            .contains("\"value\"")) {
      throw new IllegalStateException("the daemon was not watched");
    }
  }

  @Override
  public void close() {
    page.shutdownNow();
    prometheus.close();
  }
}
