package dev.unstale.bench.speed;

import static dev.unstale.bench.Report.figure;
import static java.util.Objects.requireNonNull;

import dev.unstale.bench.Contender;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** bench/run rates. */
@Command(
    name = "rates",
    description = "The lag at other rates of commits, just after a start, and from afar.")
public final class RatesCommand implements Callable<Integer> {
  /** A pipeline whose p99 is above this is not keeping up, and any other would beat it. */
  private static final double BEHIND_MILLIS = 50;

  @Option(names = "--case", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
  List<Case> cases = List.of(Case.values());

  @Option(names = "--no-baselines", description = "For profiling.")
  boolean alone;

  enum Case {
    START("The first second after a start", 1),
    QUIET("10 commits/s", 1),
    BUSY("Near saturation", 1),
    /** The distance takes most of the target, and the machine drifts by more than the rest. */
    FAR("Both servers 2 ms away", 3);

    private final String title;
    private final int turns;

    Case(String title, int turns) {
      this.title = title;
      this.turns = turns;
    }
  }

  private int busyRate;

  @Override
  public Integer call() throws SQLException, IOException {
    var report = new Report("Case", "Pipeline", "Lag p50, ms", "Lag p99, ms");
    for (Case each : cases) {
      Report.progress(each.title);
      Map<Pipeline, Lag> lags = each == Case.QUIET ? measureQuiet() : measureInTurns(each);
      Function<Pipeline, Lag> lagOf = pipeline -> requireNonNull(lags.get(pipeline));
      String title = each.title + (each == Case.BUSY ? ", " + figure(busyRate) + " commits/s" : "");
      for (Pipeline pipeline : lags.keySet()) {
        Lag lag = lagOf.apply(pipeline);
        report.row(title, pipeline.toString(), figure(lag.p50Millis()), figure(lag.p99Millis()));
      }
      if (!alone) {
        Targets.lag(
            report,
            each.title + ": ",
            lagOf.apply(Pipeline.UNSTALE),
            lagOf.apply(Pipeline.TUNED),
            lagOf.apply(Pipeline.FLOOR));
      }
    }
    return report.print();
  }

  private Map<Pipeline, Lag> measureQuiet() throws SQLException, IOException {
    if (alone) {
      return QuietLag.alone(Pipeline.UNSTALE);
    }
    // Tuned polls without a rest, so nothing is measured beside it.
    Map<Pipeline, Lag> lags = new EnumMap<>(QuietLag.alone(Pipeline.TUNED));
    lags.putAll(QuietLag.together(Pipeline.FLOOR, Pipeline.UNSTALE));
    return lags;
  }

  private Map<Pipeline, Lag> measureInTurns(Case each) throws SQLException, IOException {
    Map<Pipeline, List<Lag>> lags = new EnumMap<>(Pipeline.class);
    for (int turn = 0; turn < each.turns; turn++) {
      // The slowest goes first and sets the busy rate, so that each of them can keep up with it.
      for (Pipeline pipeline :
          alone
              ? List.of(Pipeline.UNSTALE)
              : List.of(Pipeline.TUNED, Pipeline.FLOOR, Pipeline.UNSTALE)) {
        Lag lag =
            each == Case.BUSY && pipeline == Pipeline.TUNED
                ? settleBusyRate()
                : measure(each, pipeline);
        Report.progress("p50 " + figure(lag.p50Millis()) + ", p99 " + figure(lag.p99Millis()));
        lags.computeIfAbsent(pipeline, first -> new ArrayList<>()).add(lag);
      }
    }
    Map<Pipeline, Lag> medians = new EnumMap<>(Pipeline.class);
    lags.forEach((pipeline, turns) -> medians.put(pipeline, Lag.median(turns)));
    return medians;
  }

  /** Lowers the rate until tuned keeps up, and returns its lag there. */
  private Lag settleBusyRate() throws SQLException, IOException {
    Lag lag = measure(Case.BUSY, Pipeline.TUNED);
    while (lag.p99Millis() > BEHIND_MILLIS && busyRate > Lag.USUAL_RATE) {
      Report.progress("tuned fell behind at " + figure(busyRate) + " commits/s");
      busyRate = busyRate * 4 / 5;
      lag = measure(Case.BUSY, Pipeline.TUNED);
    }
    return lag;
  }

  private Lag measure(Case each, Pipeline pipeline) throws SQLException, IOException {
    return Lane.measure(
        pipeline, each == Case.FAR, lane -> measure(each, lane.track(), lane.contender()));
  }

  private Lag measure(Case each, Track track, Contender contender)
      throws SQLException, IOException {
    if (each == Case.START) {
      return Lag.measure(track, contender, Lag.USUAL_RATE, 0, 1);
    }
    if (each == Case.FAR) {
      // As in bench/run speed, so that only the distance differs.
      new Drain(track, contender, Rule::versionedKey).warmUp(300_000);
      return Lag.measure(track, contender, Lag.USUAL_RATE, 12, 12);
    }
    int most = Lag.commitsPerSecondAtMost(track);
    if (busyRate == 0) {
      busyRate = most * 4 / 5;
    }
    // Long enough to meet the collector, for as long as there are rows left to change.
    return Lag.measure(track, contender, busyRate, 2, Math.min(15, Track.ROWS / busyRate - 2));
  }
}
