package dev.unstale.bench.faults;

import static dev.unstale.bench.Report.figure;

import dev.unstale.bench.EngineOption;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import dev.unstale.testkit.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** bench/run faults. */
@Command(
    name = "faults",
    description = "Looks for stale keys after faults under load.",
    showDefaultValues = true)
public final class FaultsCommand implements Callable<Integer> {
  private static final int CONTROL_ROUNDS = 12;

  @Mixin EngineOption option = new EngineOption();

  @Option(names = "--seed", description = "Fixes the transactions and the faults.")
  long seed = 1;

  @Option(names = "--changes", description = "The least number of committed row changes.")
  long changes = 1_000_000;

  @Option(names = "--faults", description = "The least number of faults.")
  int faults = 200;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PIPELINE",
      description = "unstale, tuned or both.")
  List<Pipeline> pipelines = List.of(Pipeline.UNSTALE, Pipeline.TUNED);

  @Override
  public Integer call() {
    Path logs = Checkout.resolve("bench/target/faults");
    var report =
        new Report(
            "Pipeline",
            "Rounds",
            "Swept",
            "Changes",
            "Faults",
            "Stored by readers",
            "Compared",
            "Stale keys");
    if (pipelines.contains(Pipeline.UNSTALE)) {
      Tally tally =
          new Campaign(Pipeline.UNSTALE, option.engine(), seed)
              .play(so -> so.changes >= changes && so.faults >= faults, logs);
      row(report, Pipeline.UNSTALE, tally);
      report.atMost("stale keys", tally.stale, 0);
      report.atLeast("changes", (double) tally.changes, (double) changes);
      report.atLeast("faults", tally.faults, faults);
      // A pipeline that swept after every fault, or readers that stored nothing, would prove
      // little.
      report.atLeast(
          "rounds without a sweep",
          tally.rounds - tally.sweptRounds,
          Math.ceil(tally.rounds / 3.0));
      report.atLeast("values stored by readers", (double) tally.fills, tally.rounds);
      report.target(
          "no other incident" + (tally.incidents.isEmpty() ? "" : ": " + tally.incidents),
          tally.incidents.isEmpty());
    }
    if (pipelines.contains(Pipeline.TUNED)) {
      Tally tally =
          new Campaign(Pipeline.TUNED, option.engine(), seed)
              .play(so -> so.stale > 0 || so.rounds >= CONTROL_ROUNDS, logs);
      row(report, Pipeline.TUNED, tally);
      report.atLeast("stale keys that the same checker finds with tuned", tally.stale, 1);
    }
    Report.progress("Seed " + seed + ". The journals and the logs are in " + logs);
    return report.print();
  }

  private static void row(Report report, Pipeline pipeline, Tally tally) {
    report.row(
        pipeline.toString(),
        figure(tally.rounds),
        figure(tally.sweptRounds),
        figure((double) tally.changes),
        figure(tally.faults),
        figure((double) tally.fills),
        figure((double) tally.compared),
        figure(tally.stale));
  }
}
