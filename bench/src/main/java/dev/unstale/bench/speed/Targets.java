package dev.unstale.bench.speed;

import dev.unstale.bench.Report;

/** The speed targets, which are relative to two baselines. */
final class Targets {
  private Targets() {}

  static void drain(Report report, String subject, double found, double tuned, double floor) {
    report.atLeast(
        subject + "drain in rows/s, against 2x tuned or, if lower, 0.85 of the floor",
        found,
        Math.min(2 * tuned, 0.85 * floor));
  }

  static void lag(Report report, String subject, Lag found, Lag tuned, Lag floor) {
    quantile(
        report, subject + "lag p50", found.p50Millis(), 1, tuned.p50Millis(), floor.p50Millis());
    quantile(
        report, subject + "lag p99", found.p99Millis(), 2, tuned.p99Millis(), floor.p99Millis());
  }

  /** Where even the floor misses the share of tuned, the servers set the lag, not the pipeline. */
  private static void quantile(
      Report report, String what, double found, int fifths, double tuned, double floor) {
    double share = tuned * fifths / 5;
    if (floor <= share) {
      report.atMost("%s in ms, against %d/5 of tuned".formatted(what, fifths), found, share);
    } else {
      report.atMost(
          "%s in ms, against 1.5x the floor, which misses %d/5 of tuned".formatted(what, fifths),
          found,
          1.5 * floor);
    }
  }

  static void memory(Report report, String subject, double megabytes) {
    report.atMost(subject + "peak resident memory in MB", megabytes, 200);
  }
}
