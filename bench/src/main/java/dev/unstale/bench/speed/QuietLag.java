package dev.unstale.bench.speed;

import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/**
 * The lag at 10 commits/s. It is mostly the cost of waking up, which drifts with the machine from
 * one minute to the next. So pipelines that are to be compared get their commits in short turns.
 */
final class QuietLag {
  private static final int RATE = 10;
  private static final int TURNS = 10;
  private static final int WARM_UP_SECONDS = 1;
  private static final int SECONDS = 4;

  private QuietLag() {}

  static Map<Pipeline, Lag> alone(Pipeline pipeline) throws SQLException, IOException {
    return Lane.measure(pipeline, false, lane -> inTurns(List.of(lane)));
  }

  /** Both must sleep while they get no commits, or one would keep a core awake for the other. */
  static Map<Pipeline, Lag> together(Pipeline one, Pipeline other)
      throws SQLException, IOException {
    return Lane.measure(
        one, false, first -> Lane.measure(other, false, second -> inTurns(List.of(first, second))));
  }

  private static Map<Pipeline, Lag> inTurns(List<Lane> lanes) throws SQLException, IOException {
    for (Lane lane : lanes) {
      Lag.commitsPerSecondAtMost(lane.track());
      // This ends only once the pipeline has caught up with that burst.
      Lag.measure(lane.track(), lane.contender(), RATE, 0, SECONDS);
    }
    Map<Pipeline, DoubleStream> samples = new EnumMap<>(Pipeline.class);
    for (int turn = 0; turn < TURNS; turn++) {
      int firstRow = 1 + turn * RATE * (WARM_UP_SECONDS + SECONDS);
      for (Lane lane : lanes) {
        double[] millis =
            Lag.sample(lane.track(), lane.contender(), firstRow, RATE, WARM_UP_SECONDS, SECONDS);
        samples.merge(lane.pipeline(), DoubleStream.of(millis), DoubleStream::concat);
      }
    }
    Map<Pipeline, Lag> lags = new EnumMap<>(Pipeline.class);
    samples.forEach((pipeline, millis) -> lags.put(pipeline, Lag.of(millis.toArray())));
    Report.progress(lags.toString());
    return lags;
  }
}
