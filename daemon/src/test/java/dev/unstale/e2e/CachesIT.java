package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Certificates;
import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.ValkeyCluster;
import dev.unstale.testkit.ValkeySentinel;
import dev.unstale.testkit.Wait;
import io.lettuce.core.cluster.api.sync.RedisAdvancedClusterCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Real caches, and the ways in which they fail. */
class CachesIT {
  private static final String EVERY_ACTION =
      """
      repeat_after: 200ms
      tables:
        products:
          unlink: "product:${id}"
          incr: "gen:${category}"
          stamp: "stamp:${id}"
          purge: "tag:${id}"
          publish: {channel: changes, message: "${id}"}
      """;

  @Test
  void aCacheThatRestartsFromAnOldSnapshotIsMendedAndItsCountersDoNotReturn() {
    try (Rig rig = new Rig()) {
      Daemon daemon = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE);
      rig.fill("product:7", "product:8");
      rig.redis().set("gen:1", "5");
      rig.redis().save();
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      rig.settle(daemon);

      rig.cache.kill();
      Rig.awaitStatus(daemon, 503, "the cache is unreachable");
      assertThat(daemon.get("/livez").status()).isEqualTo(200);
      rig.sql("UPDATE products SET version = 2 WHERE id = 8");
      rig.cache.restart();

      rig.awaitGone("product:7", "product:8");
      rig.awaitAbove("gen:1", 1_700_000_000_000_000L);
    }
  }

  @Test
  void anEvictedCheckpointIsWrittenAgainAndAKeyOfTheWrongTypeIsPassedOver() {
    try (Rig rig = new Rig()) {
      Daemon daemon = rig.start(Rig.PRODUCTS, EVERY_ACTION);
      rig.fill("product:7", "product:8", "tag:7");
      rig.redis().sadd("gen:1", "x");
      rig.redis().sadd("stamp:7", "x");

      rig.redis().del(rig.checkpointKey());
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      rig.settle(daemon);

      assertThat(rig.present("product:7", "product:8", "tag:7", "gen:1", "stamp:7"))
          .containsExactly("product:8", "tag:7", "gen:1", "stamp:7");
      assertThat(daemon.metric("unstale_wrong_type_total")).isGreaterThanOrEqualTo(3);
      assertThat(daemon.log()).containsOnlyOnce("wrong type");
    }
  }

  @Test
  void aFullCacheBlocksNoUnlinkAndIsOwedItsWrites() {
    try (Rig rig = new Rig()) {
      Daemon daemon = rig.start(Rig.PRODUCTS, EVERY_ACTION);
      rig.fill("product:7", "product:8", "member");
      rig.redis().sadd("tag:8", "member");
      rig.redis().set("gen:1", "5");
      rig.redis().configSet("maxmemory", "1");

      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      Rig.awaitStatus(daemon, 503, "the cache is full");
      rig.sql("UPDATE products SET version = 2 WHERE id = 8");
      rig.awaitGone("product:7", "product:8", "member");
      assertThat(rig.number("gen:1")).isEqualTo(5);

      rig.redis().configSet("maxmemory", "0");
      rig.awaitAbove("gen:1", 5);
      rig.awaitAbove("stamp:7", 0);
      daemon.awaitReady();
    }
  }

  @Test
  void aSentinelThatHangsIsPassedOver() {
    try (Rig rig = new Rig(Engine.MARIADB)) {
      ValkeySentinel sentinel = rig.own(ValkeySentinel.start());
      rig.cache.pause();
      rig.sql(Rig.PRODUCTS);
      String url = sentinel.url().replace("://", "://127.0.0.1:" + rig.cache.port() + ",");
      rig.daemonAt(rig.database.url(), url, Rig.PRODUCT_RULE).setup().start();
      sentinel.primary().redis().set("product:7", "cached");

      rig.sql("UPDATE products SET version = 2 WHERE id = 7");

      Wait.until(() -> sentinel.primary().redis().exists("product:7") == 0, "not unlinked");
    }
  }

  @Test
  void aSentinelFailoverThatLosesAcknowledgedCommandsIsMended() {
    try (Rig rig = new Rig()) {
      ValkeySentinel sentinel = rig.own(ValkeySentinel.start());
      Valkey primary = sentinel.primary();
      Valkey replica = sentinel.replica();
      rig.sql(Rig.PRODUCTS);
      rig.daemonAt(rig.database.url(), sentinel.url(), Rig.PRODUCT_RULE).setup().start();
      primary.redis().set("product:7", "cached");
      Wait.until(() -> replica.redis().exists("product:7") == 1, "not replicated");

      cutReplication(primary, replica);
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      Wait.until(() -> primary.redis().exists("product:7") == 0, "not unlinked");
      assertThat(replica.redis().exists("product:7")).isOne();
      sentinel.failOver();

      Wait.until(
          Rig.PATIENCE, () -> replica.redis().exists("product:7") == 0, () -> "the key is back");
    }
  }

  private static void cutReplication(Valkey primary, Valkey replica) {
    replica.redis().configSet("masterauth", "wrong");
    primary.redis().clientKill(io.lettuce.core.KillArgs.Builder.typeSlave());
  }

  @Test
  void aClusterIsServedThroughReshardingAndAFailover() {
    try (Rig rig = new Rig()) {
      ValkeyCluster cluster = rig.own(ValkeyCluster.start(3, 1));
      RedisAdvancedClusterCommands<String, String> redis = cluster.redis();
      rig.sql(Rig.PRODUCTS + "INSERT INTO products SELECT n, 1, n FROM generate_series(10, 499) n");
      Daemon daemon = rig.daemonAt(rig.database.url(), cluster.url(), EVERY_ACTION).setup().start();
      for (int id = 10; id < 500; id++) {
        redis.mset(Map.of("product:" + id, "cached", "member:" + id, "cached"));
        redis.sadd("tag:" + id, "member:" + id);
      }
      redis.set("product:7", "cached");

      CompletableFuture<Void> moving =
          CompletableFuture.runAsync(
              () -> cluster.moveSlots(cluster.masters().get(0), cluster.masters().get(1), 400));
      for (int id = 10; id < 500 || !moving.isDone(); id++) {
        rig.sql("UPDATE products SET version = 2 WHERE id = " + (10 + id % 490));
      }
      moving.join();
      Wait.until(
          Rig.PATIENCE,
          () -> redis.keys("member:*").isEmpty() && redis.keys("product:*").size() <= 1,
          daemon::log);
      assertThat(redis.exists("product:7")).as("resharding needs no sweep").isOne();

      Valkey master = cluster.masterOf("product:7");
      Valkey replica = cluster.replicaOf(master);
      Wait.until(() -> replica.redis().keys("product:7").size() == 1, "not replicated");
      cutReplication(master, replica);
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      Wait.until(() -> master.redis().exists("product:7") == 0, "not unlinked");
      cluster.failOver(master);
      Wait.until(Rig.PATIENCE, () -> replica.redis().keys("product:7").isEmpty(), daemon::log);

      cluster
          .redis()
          .mset(Map.of("product:1", "cached", "product:2", "cached", "product:3", "cached"));
      rig.sql("TRUNCATE products");
      Wait.until(
          Rig.PATIENCE,
          () -> cluster.redis().exists("product:1", "product:2", "product:3") == 0,
          daemon::log);
    }
  }

  @Test
  void theDocumentedPrivilegesAreEnoughOverTlsWithPasswordsFromFiles() throws IOException {
    String acl =
        Files.readAllLines(Checkout.resolve("docs/caches.md")).stream()
            .filter(line -> line.startsWith("ACL SETUSER "))
            .findFirst()
            .orElseThrow();
    try (Certificates certificates = Certificates.create();
        Rig rig =
            new Rig(
                Postgres.startTls(certificates),
                Valkey.startTls(
                    certificates,
                    ("--user " + acl.substring("ACL SETUSER ".length())).split(" ")))) {
      rig.sql(
          Rig.PRODUCTS
              + "CREATE ROLE reader LOGIN PASSWORD 'p@ss/w%rd'; CREATE TABLE reviews (id int PRIMARY KEY, product int)");
      String rules =
          EVERY_ACTION
              + "  reviews: {lookup: 'SELECT category FROM products WHERE id = :product', unlink: 'list:${category}'}";
      String authority = certificates.authority().toString();
      assertThat(
              rig.daemonAt(rig.database.url(), rig.cache.url(), rules, "--cache-ca", authority)
                  .verb("setup", "--apply", "--role", "reader")
                  .exitCode())
          .isZero();
      String database =
          "postgresql://reader@localhost:%d/%s?sslmode=verify-full&sslrootcert=%s"
              .formatted(rig.database.port(), rig.database.database(), authority);
      Daemon daemon =
          rig.daemonAt(
              database,
              "rediss://unstale@localhost:" + rig.cache.port(),
              rules,
              "--database-password-file",
              "database",
              "--cache-password-file",
              "cache");
      Files.writeString(daemon.folder().resolve("database"), "p@ss/w%rd\r\n");
      Files.writeString(daemon.folder().resolve("cache"), "mistyped\n");

      assertThat(daemon.verb("run"))
          .extracting(Daemon.Result::exitCode, result -> result.err().substring(0, 23))
          .containsExactly(78, "TLS to the cache failed");
      daemon.env("UNSTALE_CACHE_CA", authority);
      assertThat(daemon.verb("run"))
          .isEqualTo(
              new Daemon.Result(78, "", "the cache rejects the user or password in --cache\n"));
      Files.writeString(daemon.folder().resolve("cache"), "PASSWORD\n");
      assertThat(daemon.verb("validate").err()).isEmpty();
      rig.fill("product:7", "member", "list:1");
      daemon.start().awaitReady();
      rig.fill("product:7", "member", "list:1");
      rig.redis().sadd("tag:7", "member");

      rig.sql("UPDATE products SET version = 2 WHERE id = 7; INSERT INTO reviews VALUES (1, 7)");

      rig.awaitGone("product:7", "member", "list:1");
      rig.settle(daemon);
      assertThat(daemon.log()).doesNotContain("p@ss", "PASSWORD", "denies");
      assertThat(daemon.metric("unstale_sweeps_total")).as("only the first start's").isEqualTo(2);
    }
  }
}
