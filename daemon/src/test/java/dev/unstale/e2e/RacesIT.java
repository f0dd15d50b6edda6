package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Never too early, and late enough for slow readers. */
class RacesIT {
  private static final int BURST = 100;
  private static final String RULES =
      """
      repeat_after: 300ms
      tables:
        products:
          - unlink: "product:${id}"
            incr: "gen:${category}"
            stamp: "stamp:${id}"
          - lookup: SELECT version AS now FROM products WHERE id = :id
            unlink: "seen:${now}"
      """;

  @Test
  void theLastPassWaitsUntilACommitIsVisibleAndHoldsUpNoOtherCommit() {
    try (Rig rig = Rig.withOwnServer()) {
      Daemon daemon = rig.start(Rig.PRODUCTS, RULES);
      rig.fill("product:7");
      Runnable release = rig.holdCommit("UPDATE products SET version = 2 WHERE id = 7");
      rig.awaitGone("product:7");

      // Another commit overtakes it and has both its passes. By then a timer alone would have
      // fired.
      rig.fill("product:8");
      rig.sql("SET synchronous_commit = local; UPDATE products SET category = 1 WHERE id = 8");
      rig.awaitGone("product:8");
      rig.fill("product:8");
      rig.awaitGone("product:8");
      assertThat(rig.database.query("SELECT version FROM products WHERE id = 7")).isEqualTo("1");
      rig.fill("product:7", "seen:2");
      rig.redis().mset(Map.of("gen:1", "5", "stamp:7", "5"));

      release.run();

      rig.awaitGone("product:7", "seen:2");
      rig.awaitAbove("gen:1", 5);
      rig.awaitAbove("stamp:7", 5);
      assertThat(daemon.metric("unstale_sweeps_total")).as("only the first start's").isEqualTo(2);
    }
  }

  /** The batches of a burst are joined while they wait. */
  @Test
  void eachCommitOfABurstGetsItsLastPassesEvenAcrossACrash() {
    try (Rig rig = new Rig()) {
      Daemon daemon =
          rig.start(
              Rig.PRODUCTS,
              """
              tables:
                products:
                  - unlink: "product:${id}"
                    repeat_after: 2s
                  - unlink: "slow:${id}"
                    when: id > 1
                    repeat_after: 5s
              """,
              "--assume-fresh");
      String[] quick = keys("product:", 1);
      String[] slow = keys("slow:", 2);
      rig.fill(quick);
      rig.sql(
          """
          DO $$ BEGIN FOR n IN 1..%d LOOP
            INSERT INTO products VALUES (n, 1, 1) ON CONFLICT (id) DO UPDATE SET version = 2;
            COMMIT;
          END LOOP; END $$
          """
              .formatted(BURST));
      rig.awaitGone(quick);
      rig.fill(quick);
      rig.awaitGone(quick);

      daemon.kill();
      rig.fill(slow);
      rig.settle(daemon.start());

      assertThat(rig.present(slow)).isEmpty();
      assertThat(daemon.metric("unstale_sweeps_total")).isZero();
    }
  }

  private static String[] keys(String prefix, int firstId) {
    return IntStream.rangeClosed(firstId, BURST).mapToObj(id -> prefix + id).toArray(String[]::new);
  }

  /** Such a reader can take the newest generation and still see the old row. */
  @Test
  void aCounterIsBumpedAgainForAReaderWhoseSnapshotIsOlderThanTheCommit() {
    try (Rig rig = new Rig()) {
      Daemon daemon =
          rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE.replace("200ms", "5s"), "--assume-fresh");
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      assertThat(
              daemon.get("/await?timeout=20s&position=" + Engine.endOfLog(rig.database)).status())
          .isEqualTo(200);
      rig.awaitAbove("gen:1", rig.number("gen:1"));
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aSlowReadersKeysAreRemovedAfterACrashEvenThoseOfATagSet(Engine engine) {
    try (Rig rig = new Rig(engine)) {
      Daemon daemon =
          rig.start(
              Rig.PRODUCTS,
              "repeat_after: 3s\ntables: {products: {unlink: 'product:${id}', purge: 'tag:${id}'}}",
              "--assume-fresh");
      rig.fill("product:7", "member");
      rig.redis().sadd("tag:7", "member");
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      rig.awaitGone("product:7", "member", "tag:7");

      daemon.kill();
      rig.fill("product:7", "member", "product:8");
      rig.settle(daemon.start());

      assertThat(rig.present("product:7", "member", "product:8")).containsExactly("product:8");
      assertThat(rig.redis().keys("unstale:*:purging:*")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aReplicaThatLagsOrDiesFreezesNothingAndIsOwedAPass(Engine engine) {
    try (Rig rig = new Rig(engine.start(), Valkey.start())) {
      rig.sql(Rig.PRODUCTS);
      SqlDatabase replica = rig.own(rig.database.replica());
      Daemon daemon = rig.daemon(RULES, "--replica", replica.url()).setup().start();

      engine.pauseReplay(replica);
      updateAndRefillOnceOverdue(rig, daemon, 2);
      engine.resumeReplay(replica);
      rig.awaitGone("product:7");
      rig.awaitAbove("gen:1", 5);

      replica.stop();
      Wait.until(() -> daemon.metric("unstale_replica_up") == 0, "the replica counts as up");
      updateAndRefillOnceOverdue(rig, daemon, 3);
      replica.restart();
      rig.awaitGone("product:7");
      Wait.until(() -> daemon.metric("unstale_replica_owed_seconds") == 0, "a pass is still owed");
    }
  }

  @Test
  void aMariaDbReplicaIsOwedAPassWhileTheHeartbeatOvertakesAnotherGtidDomain() throws SQLException {
    try (Rig rig = new Rig(Engine.MARIADB.start(), Valkey.start())) {
      rig.sql(Rig.PRODUCTS);
      SqlDatabase replica = rig.own(rig.database.replica("slave-parallel-threads=4"));
      Daemon daemon = rig.daemon(Rig.PRODUCT_RULE, "--replica", replica.url()).setup().start();

      try (Connection blocker = replica.connect();
          Statement statement = blocker.createStatement()) {
        blocker.setAutoCommit(false);
        statement.execute("SELECT id FROM products WHERE id = 7 FOR UPDATE");
        rig.sql("SET gtid_domain_id = 1; UPDATE products SET version = 2 WHERE id = 7");
        rig.sql("SET gtid_domain_id = 0; UPDATE products SET version = 2 WHERE id = 8");
        Wait.until(
            () ->
                replica
                    .query("SELECT coalesce(min(id), 0) FROM products WHERE version = 2")
                    .equals("8"),
            "the later commit did not overtake");
        Wait.until(() -> daemon.metric("unstale_replica_owed_seconds") > 2.5, "no pass is owed");
        rig.fill("product:7");
      }

      rig.awaitGone("product:7");
      assertThat(replica.query("SELECT version FROM products WHERE id = 7")).isEqualTo("2");
      Wait.until(() -> daemon.metric("unstale_replica_owed_seconds") == 0, "a pass is still owed");
    }
  }

  private static void updateAndRefillOnceOverdue(Rig rig, Daemon daemon, int version) {
    rig.fill("product:7");
    rig.sql("UPDATE products SET version = " + version + " WHERE id = 7");
    rig.awaitGone("product:7");
    rig.fill("product:7");
    rig.awaitGone("product:7");
    Wait.until(() -> daemon.metric("unstale_replica_owed_seconds") > 2.5, "no pass is owed");
    rig.fill("product:7");
    rig.redis().set("gen:1", "5");
  }

  @Test
  void moreChangesThanFitInMemoryBecomeASweepForWhenADeadReplicaIsBack() {
    try (Rig rig = Rig.withOwnServer()) {
      rig.sql(Rig.PRODUCTS);
      Postgres replica = rig.own(rig.postgres().replica());
      Daemon daemon = rig.daemon(Rig.PRODUCT_RULE, "--replica", replica.url()).setup().start();
      replica.stop();
      rig.fill("product:600000");

      rig.sql("INSERT INTO products SELECT n, 1, 1 FROM generate_series(10, 600000) n");
      rig.awaitGone("product:600000");
      Rig.awaitStatus(daemon, 503, "sweep");
      rig.fill("product:10");
      replica.restart();

      rig.awaitGone("product:10");
      daemon.awaitReady();
    }
  }
}
