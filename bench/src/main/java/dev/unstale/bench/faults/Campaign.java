package dev.unstale.bench.faults;

import dev.unstale.bench.Engine;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import dev.unstale.bench.faults.Schedule.Blow;
import dev.unstale.testkit.Attempt;
import io.lettuce.core.RedisClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/**
 * Plays rounds against one pipeline. The seed fixes the transactions and the faults, though not how
 * the operating system interleaves them.
 */
final class Campaign {
  private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(2);

  private final Pipeline pipeline;
  private final Engine engine;
  private final long seed;
  private final Tally tally = new Tally();
  private final List<String> journal = new ArrayList<>();

  Campaign(Pipeline pipeline, Engine engine, long seed) {
    this.engine = engine;
    this.pipeline = pipeline;
    this.seed = seed;
  }

  /**
   * Plays until the tally is enough, and leaves the journal and the contender's log in a folder.
   */
  Tally play(Predicate<Tally> enough, Path logs) {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (var site = new Site(pipeline, engine);
        RedisClient readers = Reader.client()) {
      try {
        var round = new Round(site, threads, readers, RECOVERY_LIMIT);
        var schedule = new Schedule(new Random(seed));
        var seeds = new Random(~seed);
        while (!enough.test(tally)) {
          play(round, schedule, new Random(seeds.nextLong()));
        }
      } catch (IllegalStateException e) {
        site.incident("the campaign ended early: " + e.getMessage());
      } finally {
        threads.shutdownNow();
      }
      tally.incidents.addAll(site.incidents());
      save(logs, "journal", String.join("\n", journal) + "\n");
      save(logs, "log", site.contender().log());
    }
    return tally;
  }

  private void play(Round round, Schedule schedule, Random random) {
    int number = tally.rounds + 1;
    List<Blow> blows = schedule.deal(number);
    note("%s round %d: %s".formatted(pipeline, number, blows));
    Round.Result result = round.play(number, random, blows);
    tally.add(result, blows.size());
    List<String> stale = result.verdict().stale();
    note(
        "  %d changes, %d values compared, %d stale%s"
            .formatted(
                result.changes(),
                result.verdict().compared(),
                stale.size(),
                result.swept() ? ", swept" : ""));
    journal.addAll(stale);
  }

  private void note(String news) {
    Report.progress(news);
    journal.add(LocalTime.now(ZoneId.systemDefault()) + " " + news);
  }

  private void save(Path folder, String kind, String text) {
    Attempt.run(
        () ->
            Files.writeString(
                Files.createDirectories(folder)
                    .resolve(engine + "-" + pipeline + "-" + seed + "." + kind),
                text));
  }
}
