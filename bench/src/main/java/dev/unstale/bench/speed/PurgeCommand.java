package dev.unstale.bench.speed;

import static dev.unstale.bench.Report.figure;

import dev.unstale.bench.Engine;
import dev.unstale.bench.Report;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Wait;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

/** bench/run purge. */
@Command(
    name = "purge",
    description = "How long the purge of a million-member tag set blocks the cache.")
public final class PurgeCommand implements Callable<Integer> {
  private static final int MEMBERS = 1_000_000;
  private static final int AT_ONCE = 10_000;

  @Override
  public Integer call() {
    try (var track = Track.open(Engine.POSTGRESQL);
        Daemon daemon =
            Daemon.of(
                track.database().url(),
                track.cache().url(),
                "tables: {products: {purge: 'tag:${id}'}}")) {
      daemon.setup().start();
      RedisCommands<String, String> redis = track.cache().redis();
      for (int first = 0; first < MEMBERS; first += AT_ONCE) {
        Map<String, String> keys =
            IntStream.range(first, first + AT_ONCE)
                .boxed()
                .collect(Collectors.toMap(n -> "page:" + n, n -> "cached"));
        redis.mset(keys);
        redis.sadd("tag:1", keys.keySet().toArray(String[]::new));
      }
      redis.configSet(Map.of("slowlog-log-slower-than", "500", "slowlog-max-len", "100000"));
      Matcher server = Pattern.compile("process_id:(\\d+)").matcher(redis.info("server"));
      Cores.setAside(
          Long.parseLong(server.results().findFirst().orElseThrow().group(1)), daemon.pid());
      redis.slowlogReset();

      long start = System.nanoTime();
      track.database().sql(track.dialect().update("id = 1"));
      Wait.until(() -> redis.exists("tag:1") == 0, "the tag set is still there");
      double seconds = (System.nanoTime() - start) / 1e9;
      // The checkpoint, the epoch and the mark are left once the last pass has emptied the holding
      // set.
      Wait.until(() -> redis.dbsize() <= 3 && redis.keys("*:purging:*").isEmpty(), "keys are left");

      double slowest =
          redis.slowlogGet(100_000).stream()
                  .mapToLong(entry -> (Long) ((List<?>) entry).get(2))
                  .max()
                  .orElse(500)
              / 1000.0;
      var report = new Report("Members", "First pass, s", "Slowest command, ms");
      report.row(figure(MEMBERS), figure(seconds), figure(slowest));
      report.atMost("the slowest command in ms", slowest, 5);
      return report.print();
    }
  }
}
