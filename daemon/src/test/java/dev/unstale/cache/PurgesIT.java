package dev.unstale.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import dev.unstale.testkit.Valkey;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PurgesIT {
  private static final List<Command> PURGE =
      List.of(
          new Command(new Action(Action.Kind.PURGE, Duration.ZERO, Duration.ZERO), "tag", null));

  @AutoClose private final Valkey server = Valkey.start();

  @AutoClose
  private final Cache cache =
      new Cache(
          CacheAddress.parse(server.url(), null, new CacheAddress.Tls(null, null, null)), "test");

  private final RedisCommands<String, String> redis = server.redis();

  private static CompletableFuture<?> purge(
      CacheConnection connection, Pass.Stage stage, int batch) {
    return connection.apply(PURGE, new Pass(stage, batch, false), Tally.NONE).completed();
  }

  private void tag(int from, int to) {
    for (int start = from; start < to; start += 10_000) {
      Map<String, String> keys =
          IntStream.range(start, Math.min(to, start + 10_000))
              .boxed()
              .collect(Collectors.toMap(n -> "k" + n, n -> "v"));
      redis.mset(keys);
      redis.sadd("tag", keys.keySet().toArray(String[]::new));
    }
  }

  @Test
  void aKeyStoredDuringAPurgeIsEitherGoneOrStillAMember() {
    tag(0, 100_000);
    Random random = new Random(1);
    try (CacheConnection connection = cache.connect()) {
      CompletableFuture<?> purge = purge(connection, Pass.Stage.LAST, 1);
      do {
        int key = random.nextInt(100_000);
        tag(key, key + 1);
      } while (!purge.isDone());
      purge.join();
    }

    assertThat(redis.smembers("tag")).containsAll(redis.keys("k*"));
    assertThat(redis.dbsize()).isLessThan(50_000);
    assertThat(redis.info("commandstats"))
        .as("in slices")
        .containsPattern("cmdstat_spop:calls=[3-9]\\d\\d,");
  }

  @Test
  void aPurgeThatIsCutOffMidwayLosesNoKey() {
    tag(0, 200_000);
    try (CacheConnection connection = cache.connect()) {
      CompletableFuture<?> purge = purge(connection, Pass.Stage.EARLY, 1);
      while (redis.scard("tag") > 190_000) {
        assertThat(purge).isNotCompletedExceptionally();
      }
    }
    try (CacheConnection connection = cache.connect()) {
      purge(connection, Pass.Stage.LAST, 1).join();
    }

    assertThat(redis.dbsize()).isZero();
  }

  @Test
  void setsOfEverySizeAndTypeShareTheirScriptsWithoutMixingTheirMembers() {
    Random random = new Random(2);
    List<Command> tags = new ArrayList<>();
    Map<String, String> keys = new HashMap<>();
    for (int n = 0; n < 100; n++) {
      tags.add(new Command(PURGE.get(0).action(), "tag" + n, "set" + n + ":"));
      for (int member = new int[] {0, 1, 8, 9, 300}[random.nextInt(5)]; member > 0; member--) {
        keys.put("set" + n + ":" + member, "v");
        var unused =
            n % 2 == 0 ? redis.sadd("tag" + n, "" + member) : redis.zadd("tag" + n, 1, "" + member);
      }
    }
    redis.set("text", "not a set");
    tags.add(50, new Command(PURGE.get(0).action(), "text", null));

    try (CacheConnection connection = cache.connect()) {
      for (Pass.Stage stage : List.of(Pass.Stage.EARLY, Pass.Stage.LAST)) {
        redis.mset(keys);
        assertThat(connection.apply(tags, new Pass(stage, 1, false), Tally.NONE).completed().join())
            .isEqualTo(new Receipt.Outcome(keys.size(), 1, false));
      }
    }

    assertThat(redis.keys("*")).containsExactly("text");
  }

  @Test
  void eachBatchsLastPassCoversWhatItsOwnFirstPassTook() {
    try (CacheConnection connection = cache.connect()) {
      tag(1, 2);
      purge(connection, Pass.Stage.EARLY, 1).join();
      tag(2, 3);
      purge(connection, Pass.Stage.EARLY, 2).join();
      redis.set("k1", "late");
      purge(connection, Pass.Stage.LAST, 1).join();
      assertThat(redis.exists("k1")).isZero();

      redis.set("k2", "late");
      purge(connection, Pass.Stage.LAST, 2).join();
    }

    assertThat(redis.keys("*")).isEmpty();
  }
}
