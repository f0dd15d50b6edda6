package dev.unstale.bench.speed;

import static dev.unstale.bench.Report.figure;

import dev.unstale.bench.Contender;
import dev.unstale.bench.DaemonContender;
import dev.unstale.bench.Engine;
import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import dev.unstale.testkit.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** bench/run sweep. */
@Command(name = "sweep", description = "A sweep of a large cache, at the default rate.")
public final class SweepCommand implements Callable<Integer> {
  private static final int DEFAULT_RATE = 100_000;
  private static final int AT_ONCE = 10_000;

  @Option(names = "--keys", description = "Default: ${DEFAULT-VALUE}.")
  int keys = 10_000_000;

  @Override
  public Integer call() throws IOException {
    try (var track = Track.open(Engine.POSTGRESQL);
        Contender daemon =
            DaemonContender.of(
                track.database().url(), track.cache().url(), Rule.VERSIONED_KEY.mappings())) {
      daemon.start();
      // Every other key is not the rule's.
      for (int first = 0; first < keys; first += AT_ONCE) {
        track
            .redis()
            .mset(
                IntStream.range(first, Math.min(keys, first + AT_ONCE))
                    .boxed()
                    .collect(
                        Collectors.toMap(
                            n -> n % 2 == 0 ? Rule.versionedKey(n, 1) : Rule.rowKey(n), n -> "x")));
      }
      long before = track.redis().dbsize();

      track.database().sql("TRUNCATE products");
      long start = System.nanoTime();
      Wait.until(() -> !daemon.isReady(), "no sweep began");
      Wait.until(Duration.ofMinutes(30), daemon::isReady, daemon::log);
      double seconds = (System.nanoTime() - start) / 1e9;

      double megabytes = Footprint.peakMegabytes(daemon);
      long removed = before - track.redis().dbsize();
      var report = new Report("Keys", "Removed", "Seconds", "Peak resident, MB");
      report.row(figure(keys), figure((double) removed), figure(seconds), figure(megabytes));
      report.target("exactly the rule's keys were removed", removed == (keys + 1) / 2);
      report.atLeast(
          "keys looked at in a second, against 0.9 of --sweep-rate",
          keys / seconds,
          0.9 * DEFAULT_RATE);
      Targets.memory(report, "", megabytes);
      return report.print();
    }
  }
}
