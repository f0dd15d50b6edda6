package dev.unstale.bench.speed;

import static dev.unstale.bench.Report.figure;

import dev.unstale.bench.Contender;
import dev.unstale.bench.DaemonContender;
import dev.unstale.bench.EngineOption;
import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import dev.unstale.testkit.Wait;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** bench/run bulk. */
@Command(name = "bulk", description = "The daemon's memory through one huge transaction.")
public final class BulkCommand implements Callable<Integer> {
  @Mixin EngineOption option = new EngineOption();

  @Option(names = "--rows", description = "Default: ${DEFAULT-VALUE}.")
  int rows = 10_000_000;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (var track = Track.open(option.engine());
        Contender daemon =
            DaemonContender.of(
                track.database().url(), track.cache().url(), Rule.VERSIONED_KEY.mappings())) {
      daemon.start();
      long first = Track.ROWS + 1;
      List<String> keys =
          LongStream.rangeClosed(0, 100)
              .mapToObj(i -> Rule.versionedKey(first + (rows - 1) * i / 100, 1))
              .toList();
      var markers = new Markers(track, daemon, keys);
      Report.progress("inserting " + figure(rows) + " rows");
      track.database().sql(track.dialect().insert(first, first + rows - 1));
      long committed = System.nanoTime();
      markers.awaitRemoval();
      double seconds = (System.nanoTime() - committed) / 1e9;
      // The second pass is part of the cost.
      Thread.sleep(3000);
      Wait.until(daemon::isReady, "the daemon did not catch up");
      double megabytes = Footprint.peakMegabytes(daemon);

      var report =
          new Report("Rows in one transaction", "Commit to last key, s", "Peak resident, MB");
      report.row(figure(rows), figure(seconds), figure(megabytes));
      Targets.memory(report, "", megabytes);
      return report.print();
    }
  }
}
