package dev.unstale.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.net.URLEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** /await and the freshness mark. */
class AwaitIT {
  /** A waiter must not have to sit out the second pass. */
  private static final String RULE = Rig.PRODUCT_RULE.replace("200ms", "10m");

  @ParameterizedTest
  @EnumSource(Engine.class)
  void itAnswersOnceAPositionIsInvalidated(Engine engine) {
    String[] settings =
        engine == Engine.MYSQL
            ? new String[] {"gtid-mode=ON", "enforce-gtid-consistency=ON"}
            : new String[0];
    try (Rig rig = new Rig(engine.start(settings), Valkey.start())) {
      rig.sql(Rig.PRODUCTS);
      Daemon daemon = rig.daemon(RULE).setup().start("--assume-fresh");
      String query =
          switch (engine) {
            case POSTGRESQL -> "SELECT pg_current_wal_insert_lsn()";
            case MYSQL -> "SELECT @@global.gtid_executed";
            case MARIADB -> "SELECT @@global.gtid_binlog_pos";
          };
      for (int i = 0; i < 10; i++) {
        rig.fill("product:7");
        rig.sql("UPDATE products SET version = version + 1 WHERE id = 7");

        Daemon.Reply reply =
            await(
                daemon,
                i % 2 == 0 ? rig.database.query(query) : Engine.endOfLog(rig.database),
                "8s");

        assertThat(reply).isEqualTo(new Daemon.Reply(200, "invalidated\n"));
        assertThat(rig.present("product:7")).isEmpty();
      }
      String future = engine == Engine.POSTGRESQL ? "FFF/0" : rig.database.query(query) + "000000";
      assertThat(await(daemon, future, "200ms").status()).isEqualTo(504);
      assertThat(await(daemon, "<b>", "8s").status()).isEqualTo(400);
      assertThat(await(daemon, future, "1h").status()).isEqualTo(400);
      assertThat(daemon.get("/await").status()).isEqualTo(400);
      assertThat(rig.redis().pttl("unstale:" + rig.name + ":fresh")).isBetween(1L, 5000L);

      rig.cache.pause();
      rig.sql("UPDATE products SET version = version + 1 WHERE id = 7");
      assertThat(await(daemon, rig.database.query(query), "500ms").status()).isEqualTo(504);
      rig.cache.resume();
    }
  }

  @Test
  void itWaitsForEachReplicaOfAListAndInvalidatesAgain() {
    try (Rig rig = Rig.withOwnServer()) {
      rig.sql(Rig.PRODUCTS);
      SqlDatabase replica = rig.own(rig.database.replica());
      Daemon daemon =
          rig.daemon(
                  RULE,
                  "--replica",
                  replica
                      .url()
                      .replace("@", "@127.0.0.1:" + rig.own(rig.database.replica()).port() + ","))
              .setup()
              .start("--assume-fresh");
      Engine.POSTGRESQL.pauseReplay(replica);
      rig.fill("product:7");
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      String position = Engine.endOfLog(rig.database);
      rig.awaitGone("product:7");
      rig.fill("product:7");

      assertThat(await(daemon, position, "500ms").status()).isEqualTo(504);
      Engine.POSTGRESQL.resumeReplay(replica);

      assertThat(await(daemon, position, "8s").status()).isEqualTo(200);
      assertThat(rig.present("product:7")).isEmpty();
    }
  }

  @Test
  void itVouchesForNothingThatTheLogDoesNotShow() {
    try (Rig rig = new Rig()) {
      Daemon daemon = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE);
      rig.fill("product:7");
      rig.sql("ALTER TABLE products ALTER version TYPE int USING version * 2");
      assertThat(await(daemon, Engine.endOfLog(rig.database), "20s").status()).isEqualTo(200);
      assertThat(rig.present("product:7")).isEmpty();

      rig.sql("ALTER PUBLICATION " + rig.name + " DROP TABLE products");
      assertThat(await(daemon, Engine.endOfLog(rig.database), "3s").status()).isEqualTo(504);
      awaitNoMark(rig);
    }
  }

  @Test
  void theMarkLapsesWhileLookupsAreBehind() {
    try (Rig rig = new Rig()) {
      rig.start(
          Rig.PRODUCTS,
          "tables: {products: {lookup: 'SELECT CAST(:id AS int) AS n', unlink: 'n:${n}'}}",
          "--lookup-rate",
          "10",
          "--assume-fresh");
      rig.fill("n:200");
      rig.sql("INSERT INTO products SELECT n, 1, 1 FROM generate_series(10, 200) n");
      awaitNoMark(rig);
      assertThat(rig.present("n:200")).hasSize(1);
    }
  }

  private static void awaitNoMark(Rig rig) {
    Wait.until(
        Rig.PATIENCE,
        () -> rig.present("unstale:" + rig.name + ":fresh").isEmpty(),
        () -> "the mark is still renewed");
  }

  private static Daemon.Reply await(Daemon daemon, String position, String timeout) {
    return daemon.get(
        "/await?timeout=" + timeout + "&position=" + URLEncoder.encode(position, UTF_8));
  }
}
