package dev.unstale.bench.race;

import static dev.unstale.bench.Report.figure;
import static java.util.Objects.requireNonNull;

import dev.unstale.bench.Report;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
    HITS,
    INTERFACES,
    CLUSTER
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Some of: ${COMPLETION-CANDIDATES}.")
  Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(
      names = "--modes",
      split = ",",
      paramLabel = "MODE",
      description = "The modes of the part STALE. Some of: ${COMPLETION-CANDIDATES}.")
  Set<Mode> modes = EnumSet.allOf(Mode.class);

  @Override
  public Integer call() throws Exception {
    int exitCode = 0;
    for (Part part : parts) {
      exitCode |= part == Part.STALE ? stale() : besideAnIdleDaemon(part);
    }
    return exitCode;
  }

  private int stale() throws Exception {
    var report =
        new Report("Mode", "Reads", "Writes", "Stalled loads", "Stale reads", "Keys left stale");
    for (Mode mode : modes) {
      Race.Result result = Race.run(mode);
      Report.progress(mode + ": " + result);
      Stream<String> figures =
          Stream.of(result.reads(), result.writes(), result.stalls(), result.stale(), result.left())
              .map(count -> String.format(Locale.ROOT, "%,d", count));
      report.row(Stream.concat(Stream.of(mode.toString()), figures).toArray(String[]::new));
      if (mode.action == null) {
        report.target(mode + " leaves stale entries", result.stale() > 0 && result.left() > 0);
      } else {
        // A reader that went to the database every time would prove nothing.
        report.target(
            mode + " leaves none",
            result.stale() + result.left() == 0
                && result.stalls() > 0
                && result.loads() < result.reads() / 10);
      }
    }
    return report.print();
  }

  /** The daemon keeps the freshness mark, which every read checks. */
  private static int besideAnIdleDaemon(Part part) {
    try (Postgres database = Postgres.start();
        Servers cache = Servers.start(part == Part.CLUSTER);
        Daemon daemon =
            Daemon.of(database.url(), cache.url(), "tables: {items: {" + Mode.KEY.action + "}}")) {
      database.sql("CREATE TABLE items (id int PRIMARY KEY)");
      daemon.setup().start();
      return part == Part.STAMPEDE
          ? stampede(cache)
          : hits(cache, Cases.Group.valueOf(part.name()));
    }
  }

  private static int stampede(Servers cache) {
    long loads = Stampede.loads(cache);
    var report = new Report("Processes", "Concurrent misses", "Loads");
    report.row(
        String.valueOf(Stampede.PROCESSES),
        figure(Stampede.PROCESSES * Stampede.THREADS),
        String.valueOf(loads));
    report.target("the stampede causes one load", loads == 1);
    return report.print();
  }

  private static int hits(Servers cache, Cases.Group group) {
    Map<String, Double> rates = Hits.rates(cache.url(), group);
    var report =
        new Report(
            group == Cases.Group.CLUSTER ? "Read, in a cluster" : "Read",
            "Calls/s",
            "Of the bare rate");
    Map<String, Double> shares = new HashMap<>();
    double bare = 0;
    for (Map.Entry<String, Double> rate : rates.entrySet()) {
      bare = rate.getKey().startsWith("bare") ? rate.getValue() : bare;
      shares.put(rate.getKey(), rate.getValue() / bare);
      report.row(rate.getKey(), figure(rate.getValue()), figure(rate.getValue() / bare));
    }
    if (group == Cases.Group.HITS) {
      report.atLeast(
          "a plain hit, as a share of the bare GET's rate",
          requireNonNull(shares.get(Cases.PLAIN)),
          0.9);
      report.atLeast(
          "an in-process hit, as a multiple of RedisCacheManager's rate",
          requireNonNull(shares.get(Cases.IN_PROCESS)),
          20);
    }
    return report.print();
  }
}
