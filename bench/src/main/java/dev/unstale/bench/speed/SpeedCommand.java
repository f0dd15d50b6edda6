package dev.unstale.bench.speed;

import static dev.unstale.bench.Report.figure;

import dev.unstale.bench.Contender;
import dev.unstale.bench.DaemonContender;
import dev.unstale.bench.EngineOption;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** bench/run speed. */
@Command(
    name = "speed",
    description = "Lag, drain rate, idle CPU and memory, beside three baselines.")
public final class SpeedCommand implements Callable<Integer> {
  @Mixin EngineOption option = new EngineOption();

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PIPELINE",
      description = "Some of: ${COMPLETION-CANDIDATES}.")
  List<Pipeline> pipelines = List.of(Pipeline.values());

  @Option(names = "--short", description = "A quarter of the work: for profiling, not for quoting.")
  boolean brief;

  private record Figures(Lag lag, double rowsPerSecond, double idleCpuPercent, double megabytes) {}

  @Override
  public Integer call() throws Exception {
    var report =
        new Report(
            "Pipeline",
            "Lag p50, ms",
            "Lag p99, ms",
            "Drain, rows/s",
            "Idle CPU",
            "Peak resident, MB");
    Map<Pipeline, Figures> results = new EnumMap<>(Pipeline.class);
    for (Pipeline pipeline : pipelines) {
      Figures figures = measure(pipeline);
      results.put(pipeline, figures);
      report.row(
          pipeline.toString(),
          figure(figures.lag.p50Millis()),
          figure(figures.lag.p99Millis()),
          figure(figures.rowsPerSecond),
          figure(figures.idleCpuPercent) + "%",
          figure(figures.megabytes));
    }
    judge(results, report);
    return report.print();
  }

  private Figures measure(Pipeline pipeline) throws Exception {
    int scale = brief ? 1 : 4;
    int backlog = scale * (pipeline == Pipeline.STOCK ? 40_000 : 500_000);
    try (var track = Track.open(option.engine());
        Contender contender =
            pipeline.prepare(
                option.engine(),
                Rule.VERSIONED_KEY,
                track::database,
                track.database().port(),
                track.cache().port());
        Watchers watchers =
            contender instanceof DaemonContender unstale ? new Watchers(unstale.daemon()) : null) {
      contender.start();
      var drain = new Drain(track, contender, Rule::versionedKey);
      Report.progress(pipeline + ": warming up process " + contender.pid());
      drain.warmUp(pipeline == Pipeline.STOCK ? 40_000 : 300_000);
      Report.progress(pipeline + ": lag");
      Lag lag = Lag.measure(track, contender, Lag.USUAL_RATE, 4 + 2 * scale, 3 * scale);
      Report.progress(pipeline + ": idle");
      double idle = Footprint.idleCpuPercent(contender, Duration.ofSeconds(brief ? 2 : 30));
      Report.progress(pipeline + ": drain");
      double rowsPerSecond = drain.rowsPerSecond(backlog);
      if (watchers != null) {
        watchers.check();
      }
      return new Figures(lag, rowsPerSecond, idle, Footprint.peakMegabytes(contender));
    }
  }

  /** A target is judged only if the pipelines that it speaks of have run. */
  private static void judge(Map<Pipeline, Figures> results, Report report) {
    Figures unstale = results.get(Pipeline.UNSTALE);
    Figures tuned = results.get(Pipeline.TUNED);
    Figures floor = results.get(Pipeline.FLOOR);
    if (unstale == null) {
      return;
    }
    if (tuned != null && floor != null) {
      Targets.lag(report, "", unstale.lag, tuned.lag, floor.lag);
      Targets.drain(report, "", unstale.rowsPerSecond, tuned.rowsPerSecond, floor.rowsPerSecond);
    } else {
      Report.progress("Lag and drain are not judged without both tuned and floor.");
    }
    report.atMost("idle CPU in % of a core", unstale.idleCpuPercent, 2);
    Targets.memory(report, "", unstale.megabytes);
  }
}
