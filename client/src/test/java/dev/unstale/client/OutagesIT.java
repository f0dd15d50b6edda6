package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Ports;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.ValkeyCluster;
import dev.unstale.testkit.ValkeySentinel;
import dev.unstale.testkit.Wait;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutagesIT {
  private static final Key KEY = Key.of("key");

  /** A key in a cluster's slot 0. */
  private static final String FIRST_SLOT = "3560";

  private static final WhenUnsure LOAD = WhenUnsure.loadFromDatabase(3);
  private static final WhenUnsure SERVE = WhenUnsure.serveWhatMayBeStale(3);

  @Test
  void aLapsedMarkDoesWhatWasChosen() {
    try (Valkey cache = Valkey.start();
        Rig serving = new Rig(cache.url(), cache.redis(), SERVE, builder -> builder);
        Rig loading = new Rig(cache.url(), cache.redis(), LOAD, builder -> builder.inProcess(10))) {
      Wait.until(
          () ->
              cache.redis().set(Rig.MARK, "1", SetArgs.Builder.px(1000)) != null
                  && "cached".equals(loading.family.get(KEY, () -> "cached"))
                  && loading.count("reads", "result", "in_process_hit") > 0,
          "not kept");

      Wait.until(
          () -> "database".equals(loading.family.get(KEY, () -> "database")), "still served");

      assertThat(serving.family.get(KEY, Rig::noLoad)).isEqualTo("cached");
      cache.redis().set(Rig.MARK, "1", SetArgs.Builder.ex(600));
      Wait.until(
          () -> "cached".equals(loading.family.get(KEY, () -> "database")), "not served again");
    }
  }

  @Test
  void loadsWithoutTheCacheAreBounded() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Unstale unstale = Unstale.builder("redis://127.0.0.1:" + Ports.free(), LOAD).build()) {
      var running = new AtomicInteger();
      var three = new CountDownLatch(3);
      Callable<Integer> read =
          () ->
              unstale.get(
                  "key",
                  Duration.ofHours(1),
                  Integer.class,
                  () -> {
                    int now = running.incrementAndGet();
                    three.countDown();
                    three.await();
                    Thread.sleep(10);
                    running.decrementAndGet();
                    return now;
                  });

      assertThat(
              threads.invokeAll(Collections.nCopies(30, read)).stream()
                  .mapToInt(answer -> Attempt.get(answer::get))
                  .max())
          .hasValue(3);
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aSilentCacheIsLeftAloneUntilItIsBack() {
    try (Valkey cache = Valkey.start();
        Rig rig = new Rig(cache.url(), cache.redis(), LOAD, OutagesIT::impatient)) {
      awaitCached(rig, "cached");
      cache.redis().configResetstat();

      cache.pause();
      for (int i = 0; i < 100; i++) {
        assertThat(rig.family.get(KEY, () -> "database")).isEqualTo("database");
      }
      cache.resume();

      Wait.until(() -> "cached".equals(rig.family.get(KEY, () -> "database")), "not served again");
      assertThat(cache.redis().info("commandstats")).containsPattern("cmdstat_mget:calls=1?\\d,");
    }
  }

  @Test
  void aFullCacheStillServesItsHits() {
    try (Valkey cache = Valkey.start();
        Rig rig = new Rig(cache.url(), cache.redis(), LOAD, builder -> builder)) {
      rig.family.get(KEY, () -> "cached");
      cache.redis().configSet("maxmemory", "1");

      for (int i = 0; i < 20; i++) {
        assertThat(rig.family.get(Key.of("other"), () -> "database")).isEqualTo("database");
      }

      assertThat(rig.family.get(KEY, Rig::noLoad)).isEqualTo("cached");
    }
  }

  @Test
  void aSilentShardCostsOnlyItsKeysAndASlowStampDoesWhatWasChosen() {
    try (ValkeyCluster cluster = ValkeyCluster.start(3, 0);
        Rig serving = new Rig(cluster.url(), cluster.redis(), SERVE, OutagesIT::impatient);
        Rig loading = new Rig(cluster.url(), cluster.redis(), LOAD, OutagesIT::impatient)) {
      List<Valkey> spared = List.of(cluster.masterOf("key"), cluster.masterOf(Rig.MARK));
      String stamp =
          IntStream.range(0, 100)
              .mapToObj(n -> "stamp:" + n)
              .filter(name -> !spared.contains(cluster.masterOf(name)))
              .findFirst()
              .orElseThrow();
      Key key = KEY.tag(stamp);
      for (Rig rig : List.of(serving, loading)) {
        Wait.until(
            () ->
                "cached".equals(rig.family.get(key, () -> "cached"))
                    && rig.count("reads", "result", "hit") > 0,
            "no hit");
      }

      Valkey silent = cluster.masterOf(stamp);
      silent.redis().configResetstat();
      silent.pause();

      assertThat(serving.family.get(key, () -> "database")).isEqualTo("cached");
      assertThat(loading.family.get(key, () -> "database")).isEqualTo("database");

      // The healthy shards' answers must not keep its breaker closed.
      for (int i = 0; i < 30; i++) {
        assertThat(serving.family.get(key, () -> "database")).isIn("cached", "database");
      }
      Wait.until(() -> "cached".equals(serving.family.get(key, () -> "database")), "not served");
      silent.resume();
      Wait.until(
          () -> "cached".equals(loading.family.get(key, () -> "database")), "not served again");
      assertThat(silent.redis().info("commandstats")).containsPattern("cmdstat_mget:calls=1?\\d,");
    }
  }

  @Test
  void itFollowsSentinelToTheNewPrimary() {
    try (ValkeySentinel group = ValkeySentinel.start();
        Rig rig = new Rig(group.url(), group.primary().redis(), SERVE, OutagesIT::impatient)) {
      awaitCached(rig, "old");

      group.failOver();
      group.primary().redis().unlink("key");

      Wait.until(
          () ->
              "new".equals(rig.family.get(KEY, () -> "new"))
                  && String.valueOf(group.primary().redis().get("key")).endsWith("\"new\""),
          "not filled");
    }
  }

  @Test
  void itFollowsAClusterThroughReshardingAndFailover() {
    try (ValkeyCluster cluster = ValkeyCluster.start(3, 1);
        Rig rig =
            new Rig(
                cluster.url(),
                cluster.redis(),
                SERVE,
                builder -> impatient(builder).inProcess(10))) {
      Valkey from = cluster.masterOf(FIRST_SLOT);
      Valkey to = cluster.masters().stream().filter(other -> other != from).findAny().orElseThrow();
      awaitHeld(rig, "first");

      cluster.moveSlots(from, to, 1);
      to.redis().unlink(FIRST_SLOT);
      awaitHeld(rig, "moved");

      cluster.failOver(to);
      cluster.masterOf(FIRST_SLOT).redis().unlink(FIRST_SLOT);
      awaitHeld(rig, "failed over");
    }
  }

  @Test
  void aClaimThatTimesOutLeavesNoLeaseForOthersToWaitFor() {
    try (Valkey cache = Valkey.start();
        Rig rig = new Rig(cache.url(), cache.redis(), SERVE, OutagesIT::impatient)) {
      awaitCached(rig, "cached");
      Family<String> stalling =
          rig.unstale.family(
              "test",
              Rig.decodingAfter(
                  () -> {
                    cache.pause();
                    throw new IllegalStateException("makes it a miss");
                  }),
              Rig.HOUR.withLease(Duration.ofDays(1)));

      assertThat(stalling.get(KEY, () -> "database")).isEqualTo("database");
      cache.resume();

      Wait.until(() -> cache.redis().exists("key") == 0, "the lease stays");
    }
  }

  @Test
  void aFillThatAFullCacheRefusesLeavesNoLease() {
    try (Valkey cache = Valkey.start();
        Rig rig = new Rig(cache.url(), cache.redis(), LOAD, builder -> builder)) {
      rig.family(Rig.HOUR.withLease(Duration.ofDays(1)))
          .get(KEY, () -> cache.redis().configSet("maxmemory", "1"));

      Wait.until(() -> cache.redis().exists("key") == 0, "the lease stays");
    }
  }

  private static Unstale.Builder impatient(Unstale.Builder builder) {
    return builder.timeout(Duration.ofMillis(500));
  }

  private static void awaitHeld(Rig rig, String value) {
    Wait.until(
        () -> {
          double before = rig.count("reads", "result", "in_process_hit");
          return value.equals(rig.family.get(Key.of(FIRST_SLOT), () -> value))
              && rig.count("reads", "result", "in_process_hit") > before;
        },
        value + " is not held");
  }

  private static void awaitCached(Rig rig, String value) {
    Wait.until(
        () ->
            value.equals(rig.family.get(KEY, () -> value))
                && rig.count("reads", "result", "hit") > 0,
        "no hit");
  }
}
