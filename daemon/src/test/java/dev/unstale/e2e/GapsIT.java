package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.Wait;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Where the log cannot say which rows changed. */
class GapsIT {
  @Test
  void aSweepAppliesEveryActionToWhatItsTemplatesCouldProduceAndNothingElse() {
    try (Rig rig = new Rig()) {
      Daemon daemon =
          rig.start(
              Rig.PRODUCTS,
              """
              repeat_after: 0s
              tables:
                products:
                  - unlink: "p[*]:${id}"
                    incr: "gen:${category}"
                    purge: "tag:${id}"
                    stamp: ["stamp:${id}", {key: stamps, field: "p:${id}"}]
                  - unlink: "page:${id}"
                    reset: {incr: "gen:pages"}
              """);
      rig.fill("p[*]:1", "p[*]:1:cart", "p*:1", "p[*]:x", "member", "page:1");
      rig.redis()
          .mset(
              Map.of(
                  "gen:1",
                  "5",
                  "gen:pages",
                  "5",
                  "stamp:1",
                  "5",
                  "unstale:" + rig.name + ":epoch",
                  "5"));
      rig.redis().hset("stamps", Map.of("p:1", "5", "other", "5"));
      rig.redis().sadd("tag:1", "member");

      rig.sql("TRUNCATE products");
      rig.settle(daemon);

      assertThat(
              rig.present("p[*]:1", "p[*]:1:cart", "p*:1", "p[*]:x", "member", "tag:1", "page:1"))
          .containsExactly("p[*]:1:cart", "p*:1", "p[*]:x", "page:1");
      assertThat(Stream.of("gen:1", "gen:pages").map(rig::number))
          .allMatch(count -> count > 1_700_000_000_000_000L);
      assertThat(Stream.of("stamp:1", "unstale:" + rig.name + ":epoch").map(rig::number))
          .allMatch(time -> time > 1_700_000_000_000L);
      assertThat(rig.redis().hgetall("stamps"))
          .containsEntry("other", "5")
          .doesNotContainEntry("p:1", "5");
      assertThat(daemon.log())
          .contains("a sweep is owed to products, products#2: its table was truncated");
    }
  }

  @Test
  void streamingGoesOnDuringASweepAndACrashRepeatsIt() {
    try (Rig rig = new Rig()) {
      Daemon daemon =
          rig.start(
              Rig.PRODUCTS + "CREATE TABLE old (id int PRIMARY KEY)",
              Rig.PRODUCT_RULE + "  old: {unlink: 'old:${id}'}",
              "--sweep-rate",
              "1000",
              "--assume-fresh");
      rig.redis()
          .mset(
              IntStream.range(0, 60_000)
                  .boxed()
                  .collect(Collectors.toMap(n -> "old:" + n, n -> "x")));
      rig.fill("product:7", "product:8");

      rig.sql("TRUNCATE old");
      Rig.awaitStatus(daemon, 503, "a sweep is running");
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      rig.awaitGone("product:7");
      String now = rig.database.query("SELECT pg_current_wal_lsn()");
      Wait.until(Rig.PATIENCE, () -> rig.isPast(rig.slot("confirmed_flush_lsn"), now), daemon::log);
      assertThat(daemon.metric("unstale_sweep_progress_ratio")).isStrictlyBetween(0.0, 1.0);
      daemon.kill();
      rig.daemon(Rig.PRODUCT_RULE + "  old: {unlink: 'old:${id}'}").start();

      assertThat(rig.redis().keys("old:*")).isEmpty();
      assertThat(rig.present("product:8")).hasSize(1);
    }
  }

  @Test
  void aSlotThatWasDroppedMovedOrInvalidatedIsNoSilentGap() {
    try (Rig rig = Rig.withOwnServer("max_slot_wal_keep_size=16MB", "wal_keep_size=0")) {
      Daemon daemon = rig.start(Rig.PRODUCTS + "CREATE TABLE other (n int)", Rig.PRODUCT_RULE);
      Map<String, Runnable> losses = new LinkedHashMap<>();
      losses.put("dropped", () -> rig.sql("SELECT pg_drop_replication_slot('" + rig.name + "')"));
      losses.put(
          "moved",
          () ->
              rig.sql(
                  "SELECT pg_replication_slot_advance('" + rig.name + "', pg_current_wal_lsn())"));
      losses.put(
          "invalidated",
          () ->
              Wait.until(
                  () -> {
                    rig.sql("INSERT INTO other VALUES (1); SELECT pg_switch_wal(); CHECKPOINT");
                    return rig.slot("wal_status").equals("lost");
                  },
                  "the slot is not lost"));
      losses.put(
          "publication replaced",
          () -> {
            rig.sql("DROP PUBLICATION " + rig.name);
            rig.sql("UPDATE products SET version = version + 1");
            daemon.setup();
          });

      losses.forEach(
          (how, loss) -> {
            rig.stop(daemon);
            rig.fill("product:99", "session:7");
            rig.sql("INSERT INTO other VALUES (1)");
            loss.run();
            daemon.start();
            assertThat(rig.present("product:99", "session:7")).as(how).containsExactly("session:7");
          });
    }
  }

  @Test
  void aFailoverSweepsBecauseItMayHaveUndoneCommits() {
    try (Rig rig = Rig.withOwnServer()) {
      rig.sql(Rig.PRODUCTS);
      rig.daemon(Rig.PRODUCT_RULE).setup();
      Postgres standby = rig.own(rig.postgres().replica());
      String both = rig.database.url().replace("@", "@127.0.0.1:" + standby.port() + ",");
      Daemon daemon = rig.daemonAt(both, rig.cache.url(), Rig.PRODUCT_RULE).start();
      if (rig.postgres().version() >= 17) {
        assertThat(rig.slot("failover")).isEqualTo("true");
      }
      rig.fill("product:99");

      rig.database.crash();
      standby.promote();

      rig.awaitGone("product:99");
      assertThat(daemon.awaitReady().log())
          .contains("the database has failed over or been restored");
      rig.fill("product:7");
      standby.sql("UPDATE products SET version = 2");
      rig.awaitGone("product:7");
    }
  }

  @Test
  void aDatabasePutBackFromACopyOfItsFilesIsNoticedEvenOnceItHasWrittenPastTheCheckpoint() {
    try (Rig rig = Rig.withOwnServer()) {
      Daemon daemon = rig.start(Rig.PRODUCTS + "CREATE TABLE other (n int)", Rig.PRODUCT_RULE);
      Scratch copy = rig.own(Scratch.create("copy"));
      rig.stop(daemon);
      rig.database.stop();
      shell("cp -a \"$1\" \"$2/data\"", rig.postgres().dataDirectory(), copy.path());
      rig.database.restart();
      rig.sql("UPDATE products SET version = 2");
      rig.settle(daemon.start());
      rig.stop(daemon);
      rig.fill("product:7");

      rig.database.stop();
      shell(
          "rm -r \"$1\" && cp -a \"$2/data\" \"$1\"", rig.postgres().dataDirectory(), copy.path());
      rig.database.restart();
      rig.sql("INSERT INTO other SELECT generate_series(1, 100000)");
      daemon.start();

      assertThat(rig.present("product:7")).isEmpty();
      assertThat(daemon.log()).contains("the database was restored to an earlier state");
    }
  }

  private static void shell(String script, Path first, Path second) {
    ProcessBuilder command =
        new ProcessBuilder("sh", "-c", script, "sh", first.toString(), second.toString());
    assertThat(Attempt.get(() -> command.start().waitFor())).isZero();
  }
}
