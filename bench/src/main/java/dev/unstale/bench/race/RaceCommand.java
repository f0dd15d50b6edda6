package dev.unstale.bench.race;

import static dev.unstale.bench.Report.figure;
import static java.util.Objects.requireNonNull;

import dev.unstale.bench.Report;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Valkey;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** bench/run race. */
@Command(
    name = "race",
    description = "The client library: stale reads, a stampede and the rate of hits.")
public final class RaceCommand implements Callable<Integer> {
  enum Part {
    STALE,
    STAMPEDE,
    HITS
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Some of: ${COMPLETION-CANDIDATES}.")
  Set<Part> parts = EnumSet.allOf(Part.class);

  @Override
  public Integer call() throws Exception {
    int exitCode = parts.contains(Part.STALE) ? stale() : 0;
    try (Postgres server = Postgres.start()) {
      server.sql("CREATE TABLE items (id int PRIMARY KEY)");
      // The daemon keeps the freshness mark, which every read checks.
      try (Valkey cache = Valkey.start();
          Daemon daemon =
              Daemon.of(server.url(), cache.url(), "tables: {items: {" + Mode.KEY.action + "}}")) {
        daemon.setup().start();
        if (parts.contains(Part.STAMPEDE)) {
          exitCode |= stampede(cache);
        }
        if (parts.contains(Part.HITS)) {
          exitCode |= hits(cache);
        }
      }
    }
    return exitCode;
  }

  private static int stale() throws Exception {
    var report =
        new Report("Mode", "Reads", "Writes", "Stalled loads", "Stale reads", "Keys left stale");
    for (Mode mode : Mode.values()) {
      Race.Result result = Race.run(mode);
      Report.progress(mode + ": " + result);
      report.row(
          mode.toString(),
          figure((double) result.reads()),
          figure((double) result.writes()),
          figure((double) result.stalls()),
          figure((double) result.stale()),
          figure((double) result.left()));
      if (mode.action == null) {
        report.target(mode + " leaves stale entries", result.stale() > 0 && result.left() > 0);
      } else {
        report.target(
            mode + " leaves none", result.stale() + result.left() == 0 && result.stalls() > 0);
      }
    }
    return report.print();
  }

  private static int stampede(Valkey cache) {
    long loads = Stampede.loads(cache);
    var report = new Report("Processes", "Concurrent misses", "Loads");
    report.row(
        figure(Stampede.PROCESSES),
        figure(Stampede.PROCESSES * Stampede.THREADS),
        figure((double) loads));
    report.target("the stampede causes one load", loads == 1);
    return report.print();
  }

  private static int hits(Valkey cache) {
    Map<Mode, Double> rates = Hits.rates(cache);
    ToDoubleFunction<Mode> rate = mode -> requireNonNull(rates.get(mode));
    var report = new Report("Mode", "Hits/s");
    Hits.MODES.forEach(
        mode ->
            report.row(
                mode == Mode.DELETE_ON_WRITE ? "bare Lettuce GET" : mode.toString(),
                figure(rate.applyAsDouble(mode))));
    report.atLeast(
        "a plain hit, as a share of the bare GET's rate",
        rate.applyAsDouble(Mode.KEY) / rate.applyAsDouble(Mode.DELETE_ON_WRITE),
        0.9);
    report.atLeast(
        "an in-process hit, as a multiple of RedisCacheManager's rate",
        rate.applyAsDouble(Mode.IN_PROCESS) / rate.applyAsDouble(Mode.REDIS_CACHE_MANAGER),
        20);
    return report.print();
  }
}
