package dev.unstale.bench.speed;

import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The lag at 10 commits/s. It is mostly the cost of waking up, which differs by a fifth from one
 * minute to the next, and from one start of the same pipeline to the next. So the floor and the
 * daemon get their commits in short turns, and the samples of several starts are pooled.
 */
final class QuietLag {
  private static final int RATE = 10;
  private static final int STARTS = 5;
  private static final int TURNS_PER_START = 2;
  private static final int WARM_UP_SECONDS = 1;
  private static final int SECONDS = 4;

  private final Map<Pipeline, List<Double>> samples = new EnumMap<>(Pipeline.class);

  private QuietLag() {}

  static Map<Pipeline, Lag> alone(Pipeline pipeline) throws SQLException, IOException {
    var quiet = new QuietLag();
    return Lane.measure(
        pipeline, false, lane -> quiet.takeTurns(List.of(lane), 0, STARTS * TURNS_PER_START));
  }

  /** Both must sleep while they get no commits, or one would keep a core awake for the other. */
  static Map<Pipeline, Lag> together(Pipeline one, Pipeline other)
      throws SQLException, IOException {
    var quiet = new QuietLag();
    Map<Pipeline, Lag> lags = Map.of();
    for (int start = 0; start < STARTS; start++) {
      int firstTurn = start * TURNS_PER_START;
      lags =
          Lane.measure(
              one,
              false,
              first ->
                  Lane.measure(
                      other,
                      false,
                      second ->
                          quiet.takeTurns(List.of(first, second), firstTurn, TURNS_PER_START)));
    }
    return lags;
  }

  /** Returns the lag of all turns so far. */
  private Map<Pipeline, Lag> takeTurns(List<Lane> lanes, int firstTurn, int turns)
      throws SQLException, IOException {
    for (Lane lane : lanes) {
      Lag.commitsPerSecondAtMost(lane.track());
      // This ends only once the pipeline has caught up with that burst.
      Lag.measure(lane.track(), lane.contender(), RATE, 0, 2);
    }
    for (int turn = firstTurn; turn < firstTurn + turns; turn++) {
      int firstRow = 1 + turn * RATE * (WARM_UP_SECONDS + SECONDS);
      for (Lane lane : lanes) {
        List<Double> pool = samples.computeIfAbsent(lane.pipeline(), first -> new ArrayList<>());
        for (double millis :
            Lag.sample(lane.track(), lane.contender(), firstRow, RATE, WARM_UP_SECONDS, SECONDS)) {
          pool.add(millis);
        }
      }
    }
    Map<Pipeline, Lag> lags = new EnumMap<>(Pipeline.class);
    samples.forEach(
        (pipeline, pool) ->
            lags.put(pipeline, Lag.of(pool.stream().mapToDouble(Double::doubleValue).toArray())));
    Report.progress(lags.toString());
    return lags;
  }
}
