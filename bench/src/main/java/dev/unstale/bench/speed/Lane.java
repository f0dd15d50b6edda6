package dev.unstale.bench.speed;

import dev.unstale.bench.Contender;
import dev.unstale.bench.Engine;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import java.io.IOException;
import java.sql.SQLException;

/** A pipeline that has just started, on a PostgreSQL and a cache of its own. */
record Lane(Pipeline pipeline, Track track, Contender contender) {
  interface Measurement<T> {
    T on(Lane lane) throws SQLException, IOException;
  }

  static <T> T measure(Pipeline pipeline, boolean far, Measurement<T> measurement)
      throws SQLException, IOException {
    try (Track track = Track.open(Engine.POSTGRESQL);
        Links links = new Links(track, far);
        Contender contender = links.prepare(pipeline, Rule.VERSIONED_KEY)) {
      // The writer must be warm, or its own start would be measured.
      Lag.commitsPerSecondAtMost(track);
      contender.start();
      Report.progress(pipeline + ", process " + contender.pid());
      return measurement.on(new Lane(pipeline, track, contender));
    }
  }
}
