package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Proxy;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No harm to the database, and no miss through its outages. */
class DatabaseHealthIT {
  @Test
  void theSlotAdvancesWhileOnlyAnotherDatabaseIsWrittenAndTheServerCanRestart() {
    try (Rig rig = Rig.withOwnServer()) {
      Daemon daemon = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE);
      assertThat(rig.database.query("SHOW max_slot_wal_keep_size")).isEqualTo("10GB");
      rig.fill("product:7", "product:8");

      try (Postgres neighbour = rig.postgres().newDatabase()) {
        neighbour.sql("CREATE TABLE big AS SELECT generate_series(1, 100000)");
      }
      String now = rig.database.query("SELECT pg_current_wal_lsn()");
      Wait.until(Rig.PATIENCE, () -> rig.isPast(rig.slot("confirmed_flush_lsn"), now), daemon::log);
      assertThat(
              rig.database.query(
                  "SELECT count(*) FROM pg_stat_activity WHERE state LIKE 'idle in%'"))
          .isEqualTo("0");

      rig.database.stop();
      Rig.awaitStatus(daemon, 503, "the database is unreachable");
      assertThat(daemon.get("/livez").status()).isEqualTo(200);
      rig.database.restart();
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      rig.settle(daemon);

      assertThat(rig.present("product:7", "product:8")).containsExactly("product:8");
      assertThat(daemon.log()).doesNotContain("\tat ");
    }
  }

  @Test
  void itIsNeverASynchronousStandbyAndStillMovesItsSlot() {
    try (Rig rig = Rig.withOwnServer()) {
      Daemon daemon = rig.start(Rig.PRODUCTS + "CREATE TABLE other (line text)", Rig.PRODUCT_RULE);
      rig.fill("product:7", "product:8");

      rig.sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
      rig.sql("SELECT pg_reload_conf()");
      Rig.awaitLogged(daemon, "synchronous_standby_names has changed");
      rig.own(rig.postgres().replica());
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      rig.settle(daemon);
      assertThat(
              rig.database.query(
                  "SELECT sync_state FROM pg_stat_replication WHERE application_name = 'Debezium Streaming'"))
          .isEqualTo("async");

      String before = rig.database.query("SELECT pg_current_wal_lsn()");
      for (int segment = 0; segment < 5; segment++) {
        rig.sql("INSERT INTO other VALUES ('x'); SELECT pg_switch_wal()");
      }
      Wait.until(
          Rig.PATIENCE, () -> rig.isPast(rig.slot("confirmed_flush_lsn"), before), daemon::log);
      rig.settle(daemon);
      assertThat(rig.present("product:7", "product:8")).containsExactly("product:8");
    }
  }

  @Test
  void theRetainedLogIncludesWhatAnOpenTransactionHoldsBack() throws SQLException {
    try (Rig rig = new Rig();
        Connection open = rig.database.connect()) {
      Daemon daemon = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE);
      open.setAutoCommit(false);
      open.createStatement().execute("CREATE TABLE other AS SELECT generate_series(1, 100000)");
      rig.settle(daemon);
      String now = Engine.endOfLog(rig.database);
      Wait.until(Rig.PATIENCE, () -> rig.isPast(rig.slot("confirmed_flush_lsn"), now), daemon::log);
      rig.settle(daemon);

      assertThat(daemon.metric("unstale_retained_log_bytes")).isGreaterThan(4e6);
    }
  }

  @Test
  void aChangeThatTheServerCannotSendIsTradedForASweep() {
    Postgres server = (Postgres) Engine.POSTGRESQL.shared();
    try (Rig rig =
        new Rig(
            server.newDatabase("ENCODING 'WIN1252' LOCALE 'C' TEMPLATE template0"),
            Valkey.start())) {
      Daemon daemon =
          rig.start(Rig.PRODUCTS + "ALTER TABLE products ADD note text", Rig.PRODUCT_RULE);
      rig.fill("product:7");

      rig.sql("UPDATE products SET note = E'\\x81' WHERE id = 7");

      rig.awaitGone("product:7");
      daemon.awaitReady();
    }
  }

  @Test
  void connectionsThatGoSilentAreReplaced() {
    try (Rig rig = new Rig()) {
      rig.sql(Rig.PRODUCTS);
      Proxy database = rig.own(Proxy.to(rig.database.port()));
      Proxy cache = rig.own(Proxy.to(rig.cache.port()));
      String url = rig.database.url().replace(":" + rig.database.port(), ":" + database.port());
      Daemon daemon =
          rig.daemonAt(url, "redis://127.0.0.1:" + cache.port(), Rig.PRODUCT_RULE).setup().start();
      rig.fill("product:8");

      for (Proxy link : List.of(database, cache)) {
        rig.fill("product:7");
        link.blackhole();
        rig.sql("UPDATE products SET version = version + 1 WHERE id = 7");
        rig.awaitGone("product:7");
        rig.settle(daemon);
      }

      assertThat(rig.present("product:8")).hasSize(1);
    }
  }

  @Test
  void throughALongCacheOutageTheBacklogIsLetGoAndASweepTakesItsPlace() {
    try (Rig rig = new Rig()) {
      Daemon daemon =
          rig.start(
              Rig.PRODUCTS + "CREATE TABLE other (n int)",
              Rig.PRODUCT_RULE,
              "--max-retained-log",
              "8MB");
      rig.fill("product:7");
      rig.redis().save();
      rig.cache.kill();

      rig.sql(
          "UPDATE products SET version = 2; INSERT INTO other SELECT generate_series(1, 300000)");
      Wait.until(Rig.PATIENCE, () -> rig.slot("active").isEmpty(), daemon::log);
      rig.cache.restart();

      rig.awaitGone("product:7");
      assertThat(daemon.awaitReady().log()).contains("which is over --max-retained-log");
    }
  }
}
