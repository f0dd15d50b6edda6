package dev.unstale.bench.speed;

import dev.unstale.bench.Median;
import dev.unstale.testkit.Daemon;

/** Times whole commands. */
final class Stopwatch {
  private Stopwatch() {}

  /** The verb must succeed. */
  static double medianSeconds(int runs, Daemon daemon, String... verb) {
    return medianSeconds(
        runs,
        () -> {},
        () -> {
          Daemon.Result result = daemon.verb(verb);
          if (result.exitCode() != 0) {
            throw new IllegalStateException(verb[0] + " failed: " + result);
          }
        });
  }

  static double medianSeconds(int runs, Runnable prepare, Runnable timed) {
    double[] seconds = new double[runs];
    for (int run = 0; run < runs; run++) {
      prepare.run();
      long start = System.nanoTime();
      timed.run();
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    return Median.of(seconds);
  }
}
