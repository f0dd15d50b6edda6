package dev.unstale.bench.speed;

import dev.unstale.bench.Contender;
import dev.unstale.bench.Products;
import dev.unstale.bench.Rule;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** The time from a commit to the first UNLINK of its key, by the two servers' own timestamps. */
record Lag(double p50Millis, double p99Millis) {
  private static final int COMMITS_PER_SECOND = 1000;

  /** Changes one row per commit, and each row once, so that the row still tells when that was. */
  static Lag measure(Track track, Contender contender, int warmUpSeconds, int seconds)
      throws SQLException, IOException {
    int first = warmUpSeconds * COMMITS_PER_SECOND + 1;
    int last = first + seconds * COMMITS_PER_SECOND - 1;
    int version =
        Integer.parseInt(track.database().query("SELECT version FROM products WHERE id = " + last));
    var end = new Markers(track.cache(), contender, List.of(Rule.versionedKey(last, version + 1)));
    try (Connection connection = track.database().connect()) {
      commit(connection, 1, first - 1);
      try (var monitor = new Monitor(track.cache())) {
        commit(connection, first, last);
        end.awaitRemoval();
        double[] millis = lags(connection, first, last, monitor.firstUnlinks());
        Arrays.sort(millis);
        return new Lag(millis[millis.length / 2], millis[millis.length * 99 / 100]);
      }
    }
  }

  /** Commits arrive at random, as evenly spaced ones would fall in step with a 1 ms poll. */
  private static void commit(Connection connection, int first, int last) throws SQLException {
    var random = new Random(first);
    try (PreparedStatement update = connection.prepareStatement(Products.update("id = ?"))) {
      long due = System.nanoTime();
      for (int id = first; id <= last; id++) {
        due += (long) (random.nextExponential() * 1e9 / COMMITS_PER_SECOND);
        LockSupport.parkNanos(due - System.nanoTime());
        update.setLong(1, id);
        update.executeUpdate();
      }
    }
  }

  private static double[] lags(
      Connection connection, int first, int last, Map<String, Long> unlinks) throws SQLException {
    String select =
        """
        SELECT id, version, (extract(epoch FROM pg_xact_commit_timestamp(xmin)) * 1000000)::bigint
        FROM products WHERE id BETWEEN %d AND %d
        """
            .formatted(first, last);
    double[] millis = new double[last - first + 1];
    try (var statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(select)) {
      while (rows.next()) {
        String key = Rule.versionedKey(rows.getInt(1), rows.getInt(2));
        Long unlinked = unlinks.get(key);
        if (unlinked == null) {
          throw new IllegalStateException(key + " was never unlinked");
        }
        millis[rows.getInt(1) - first] = (unlinked - rows.getLong(3)) / 1000.0;
      }
    }
    return millis;
  }
}
