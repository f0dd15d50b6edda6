package dev.unstale.bench.speed;

import static dev.unstale.bench.Report.figure;

import dev.unstale.bench.DaemonContender;
import dev.unstale.bench.Engine;
import dev.unstale.bench.Report;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** bench/run soak. */
@Command(name = "soak", description = "The daemon's memory under a long, steady load.")
public final class SoakCommand implements Callable<Integer> {
  private static final int PARTS = 10;
  private static final int CHANGES_PER_SECOND = 2000;
  private static final String MAPPINGS =
      """
      tables:
        products:
          - unlink: "product:${id}:v${version}"
            audit: { key: "product:${id}:v${version}", fields: { price: price } }
          - incr: "gen:category:${category_id}"
            stamp: "stamp:${id % 100}"
          - when: id % 10 = 0
            lookup: SELECT slug AS page FROM products WHERE id = :id
            purge: "tag:${page}"
      """;

  @Option(names = "--minutes", description = "Default: ${DEFAULT-VALUE}.")
  int minutes = 20;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (var track = Track.open(Engine.POSTGRESQL);
        DaemonContender daemon =
            DaemonContender.of(track.database().url(), track.cache().url(), MAPPINGS);
        var watchers = new Watchers(daemon.daemon())) {
      daemon.start();
      var report = new Report("Minute", "Resident, MB");
      double[] megabytes = new double[PARTS];
      long due = System.nanoTime();
      for (int part = 0; part < PARTS; part++) {
        for (int second = 0; second < minutes * 60 / PARTS; second++) {
          track.dialect().updateInTurn(track.database(), CHANGES_PER_SECOND, 1, track.rows());
          due += TimeUnit.SECONDS.toNanos(1);
          TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
        }
        megabytes[part] = Footprint.residentMegabytes(daemon);
        report.row(figure(minutes * (part + 1.0) / PARTS), figure(megabytes[part]));
      }
      watchers.check();
      report.target("the daemon is ready at the end", daemon.isReady());
      report.atMost(
          "growth over the second half in MB", megabytes[PARTS - 1] - megabytes[PARTS / 2 - 1], 5);
      Targets.memory(report, "", Footprint.peakMegabytes(daemon));
      return report.print();
    }
  }
}
