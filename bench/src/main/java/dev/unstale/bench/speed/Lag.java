package dev.unstale.bench.speed;

import dev.unstale.bench.Contender;
import dev.unstale.bench.Median;
import dev.unstale.bench.Rule;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * The time from a commit to the first UNLINK of its key, by the two servers' own timestamps. Where
 * the database keeps none, the clock starts when the statement is sent.
 */
record Lag(double p50Millis, double p99Millis) {
  static final int USUAL_RATE = 1000;

  private static final int SATURATING_COMMITS = 20_000;

  static Lag measure(
      Track track, Contender contender, int perSecond, int warmUpSeconds, int seconds)
      throws SQLException, IOException {
    return of(sample(track, contender, 1, perSecond, warmUpSeconds, seconds));
  }

  static Lag of(double[] millis) {
    double[] sorted = Arrays.stream(millis).sorted().toArray();
    return new Lag(sorted[sorted.length / 2], sorted[sorted.length * 99 / 100]);
  }

  /** Changes one row per commit, and each row once, so that the row still tells when that was. */
  static double[] sample(
      Track track, Contender contender, int firstRow, int perSecond, int warmUpSeconds, int seconds)
      throws SQLException, IOException {
    int first = firstRow + warmUpSeconds * perSecond;
    int last = first + seconds * perSecond - 1;
    int version =
        Integer.parseInt(track.database().query("SELECT version FROM products WHERE id = " + last));
    var end = new Markers(track, contender, List.of(Rule.versionedKey(last, version + 1)));
    try (Connection connection = track.database().connect()) {
      commit(track, connection, perSecond, firstRow, first - 1);
      try (var monitor = new Monitor(track.cache())) {
        long[] sentAt = commit(track, connection, perSecond, first, last);
        end.awaitRemoval();
        return lags(track, connection, first, sentAt, monitor.firstUnlinks());
      }
    }
  }

  /** The median of each figure. */
  static Lag median(List<Lag> runs) {
    return new Lag(
        Median.of(runs.stream().mapToDouble(Lag::p50Millis).toArray()),
        Median.of(runs.stream().mapToDouble(Lag::p99Millis).toArray()));
  }

  /** What one writer achieves without a pause. */
  static int commitsPerSecondAtMost(Track track) throws SQLException {
    try (Connection connection = track.database().connect()) {
      long[] sentAt = commit(track, connection, Integer.MAX_VALUE, 1, SATURATING_COMMITS);
      int half = sentAt.length / 2;
      return (int) (half * 1e6 / (sentAt[sentAt.length - 1] - sentAt[half - 1]));
    }
  }

  /** Commits arrive at random, as evenly spaced ones would fall in step with a 1 ms poll. */
  private static long[] commit(
      Track track, Connection connection, int perSecond, int first, int last) throws SQLException {
    var random = new Random(first);
    long[] sentAt = new long[last - first + 1];
    try (PreparedStatement update = connection.prepareStatement(track.dialect().update("id = ?"))) {
      long due = System.nanoTime();
      for (int id = first; id <= last; id++) {
        due += (long) (random.nextExponential() * 1e9 / perSecond);
        LockSupport.parkNanos(due - System.nanoTime());
        update.setLong(1, id);
        sentAt[id - first] = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        update.executeUpdate();
      }
    }
    return sentAt;
  }

  private static double[] lags(
      Track track, Connection connection, int first, long[] sentAt, Map<String, Long> unlinks)
      throws SQLException {
    int last = first + sentAt.length - 1;
    Optional<String> commitTime = track.dialect().commitTime();
    String select =
        "SELECT id, version, %s FROM products WHERE id BETWEEN %d AND %d"
            .formatted(commitTime.orElse("0"), first, last);
    double[] millis = new double[last - first + 1];
    try (var statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(select)) {
      while (rows.next()) {
        String key = Rule.versionedKey(rows.getInt(1), rows.getInt(2));
        Long unlinked = unlinks.get(key);
        if (unlinked == null) {
          throw new IllegalStateException(key + " was never unlinked");
        }
        int index = rows.getInt(1) - first;
        millis[index] =
            (unlinked - (commitTime.isPresent() ? rows.getLong(3) : sentAt[index])) / 1000.0;
      }
    }
    return millis;
  }
}
