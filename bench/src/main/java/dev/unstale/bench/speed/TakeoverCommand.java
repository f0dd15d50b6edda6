package dev.unstale.bench.speed;

import static dev.unstale.bench.Report.figure;

import dev.unstale.bench.DaemonContender;
import dev.unstale.bench.EngineOption;
import dev.unstale.bench.Median;
import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Wait;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** bench/run takeover. */
@Command(
    name = "takeover",
    description = "From kill -9 of the active daemon to its standby's first UNLINK.")
public final class TakeoverCommand implements Callable<Integer> {
  private static final int KILLS = 5;

  @Mixin EngineOption option = new EngineOption();

  @Override
  public Integer call() {
    double[] seconds = new double[KILLS];
    try (var track = Track.open(option.engine())) {
      Supplier<Daemon> daemon =
          () ->
              Daemon.of(track.database().url(), track.cache().url(), Rule.VERSIONED_KEY.mappings());
      Daemon active = daemon.get().setup().start();
      for (int id = 1; id <= KILLS; id++) {
        // Each standby is a process that has never streamed, which is the slow case.
        Daemon standby = daemon.get().launch();
        Wait.until(() -> standby.get("/readyz").body().startsWith("standby"), "no standby");
        Attempt.run(() -> Thread.sleep(3000));
        var markers =
            new Markers(track, new DaemonContender(standby), List.of(Rule.versionedKey(id, 1)));
        long start = System.nanoTime();
        active.close();
        track.database().sql(track.dialect().update("id = " + id));
        markers.awaitRemoval();
        seconds[id - 1] = (System.nanoTime() - start) / 1e9;
        active = standby.awaitReady();
      }
      active.close();
    }
    Arrays.sort(seconds);
    var report = new Report("Kills", "Median, s", "Slowest, s");
    report.row(figure(KILLS), figure(Median.of(seconds)), figure(seconds[KILLS - 1]));
    report.atMost("the slowest takeover in s", seconds[KILLS - 1], 2);
    return report.print();
  }
}
