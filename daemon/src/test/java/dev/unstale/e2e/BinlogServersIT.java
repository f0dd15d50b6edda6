package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Certificates;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.MySql;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What can become of a MySQL or MariaDB server and its binlog. */
@ParameterizedClass
@EnumSource(
    value = Engine.class,
    names = {"MYSQL", "MARIADB"})
class BinlogServersIT {
  private final Engine engine;

  BinlogServersIT(Engine engine) {
    this.engine = engine;
  }

  @Test
  void theLastPassWaitsForASemiSynchronousCommit() {
    try (Rig rig = new Rig(engine.start(), Valkey.start())) {
      Daemon daemon = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE, "--assume-fresh");
      String setting =
          engine == Engine.MYSQL
              ? "SET GLOBAL rpl_semi_sync_source_"
              : "SET GLOBAL rpl_semi_sync_master_";
      rig.sql(
          engine == Engine.MYSQL
              ? "INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'"
              : setting + "wait_point = AFTER_SYNC");
      rig.sql(setting + "timeout = 100000; " + setting + "enabled = ON");
      CompletableFuture<Void> held =
          CompletableFuture.runAsync(() -> rig.sql("UPDATE products SET version = 2 WHERE id = 7"));
      long since = System.nanoTime();
      // Long enough for any timer to have fired.
      Wait.until(
          () -> System.nanoTime() - since > TimeUnit.SECONDS.toNanos(2), "time stands still");
      assertThat(rig.database.query("SELECT version FROM products WHERE id = 7")).isEqualTo("1");
      rig.fill("product:7", "product:8");
      rig.redis().set("gen:1", "5");

      rig.sql(setting + "enabled = OFF");
      held.join();
      rig.settle(daemon);

      assertThat(rig.present("product:7", "product:8")).containsExactly("product:8");
      assertThat(rig.number("gen:1")).isGreaterThan(5);
    }
  }

  @Test
  void aRotationOrARestartNeedsNoSweepButAnUnsyncedCrashAPurgeOrAResetDoes() {
    try (Rig rig = new Rig(engine.start(), Valkey.start())) {
      Daemon daemon = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE);
      rig.fill("product:7", "product:8");
      rig.sql("FLUSH BINARY LOGS");
      rig.database.restart();
      rig.sql("UPDATE products SET version = 2 WHERE id = 7");
      rig.settle(daemon);
      assertThat(rig.present("product:7", "product:8")).containsExactly("product:8");

      rig.database.crash();
      rig.database.restart();
      rig.awaitGone("product:8");
      Rig.awaitLogged(daemon, "the server crashed with sync_binlog other than 1");
      rig.settle(daemon);
      rig.fill("product:8");

      rig.stop(daemon);
      rig.sql("FLUSH BINARY LOGS");
      String newest = Engine.endOfLog(rig.database).replaceFirst(":.*", "");
      Wait.until(
          () -> {
            rig.sql("PURGE BINARY LOGS TO '" + newest + "'");
            return rig.database.query("SHOW BINARY LOGS").equals(newest);
          },
          "not purged");
      rig.settle(daemon.start());
      assertThat(rig.present("product:8")).isEmpty();

      rig.stop(daemon);
      rig.fill("product:8");
      // The same file name again, grown past the checkpoint's offset.
      rig.sql(
          (engine == Engine.MYSQL ? "RESET BINARY LOGS AND GTIDS TO " : "RESET MASTER TO ")
              + Integer.parseInt(newest.replaceFirst(".*\\.", "")));
      rig.sql("CREATE TABLE other AS SELECT n FROM " + Rig.series(1, 50_000));
      daemon.start();
      assertThat(rig.present("product:8")).isEmpty();
    }
  }

  @Test
  void aReplicaThatCouldBeWrittenToIsNotTakenForThePrimary() {
    try (Rig rig = new Rig(engine.start(), Valkey.start())) {
      rig.sql(Rig.PRODUCTS);
      SqlDatabase replica = rig.own(rig.database.replica());
      replica.sql("SET GLOBAL read_only = OFF");
      String both = rig.database.url().replace("@", "@127.0.0.1:" + replica.port() + ",");
      rig.daemonAt(both, rig.cache.url(), Rig.PRODUCT_RULE).setup().start();
      rig.fill("product:7");

      rig.sql("UPDATE products SET version = 2 WHERE id = 7");

      rig.awaitGone("product:7");
    }
  }

  @Test
  void aFailoverWithGtidsIsSweptAndStreamingGoesOn() {
    String[] gtids =
        engine == Engine.MYSQL
            ? new String[] {"gtid-mode=ON", "enforce-gtid-consistency=ON"}
            : new String[] {"log-slave-updates"};
    try (Rig rig = new Rig(engine.start(gtids), Valkey.start())) {
      rig.sql(Rig.PRODUCTS);
      rig.daemon(Rig.PRODUCT_RULE).setup();
      SqlDatabase standby = rig.own(rig.database.replica());
      Daemon daemon =
          rig.daemonAt(
                  rig.database.url().replace("@", "@127.0.0.1:" + standby.port() + ","),
                  rig.cache.url(),
                  Rig.PRODUCT_RULE)
              .start();
      rig.fill("product:99");

      rig.database.crash();
      standby.promote();

      rig.awaitGone("product:99");
      daemon.awaitReady();
      rig.fill("product:7");
      standby.sql("UPDATE products SET version = 2");
      rig.awaitGone("product:7");
    }
  }

  @Test
  void everyVerbWorksForALeastPrivilegedUserOverTls() {
    try (Certificates certificates = Certificates.create();
        Rig rig =
            new Rig(
                MySql.startTls(MySql.Flavour.valueOf(engine.name()), certificates),
                Valkey.start())) {
      rig.sql(
          Rig.PRODUCTS
              + """
          CREATE TABLE reviews (id int PRIMARY KEY, product int, doc json, FOREIGN KEY (product) REFERENCES products (id) ON DELETE CASCADE);
          CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'secret' REQUIRE SSL; SET GLOBAL binlog_format = MIXED""");
      String rules =
          Rig.PRODUCT_RULE
              + "  reviews: [{unlink: 'reviews:${product}'}, {unlink: \"by:${doc->>'by'}\"}]";
      Daemon admin = rig.daemon(rules);
      assertThat(admin.verb("run").err())
          .contains(
              "binlog_format is MIXED but must be ROW",
              "CREATE TABLE IF NOT EXISTS unstale_heartbeat");
      assertThat(admin.verb("setup", "--apply", "--role", "reader@127.0.0.1").err()).isEmpty();
      String url = rig.database.url().replace("root", "reader:secret") + "?sslmode=verify-full";
      assertThat(rig.daemonAt(url, rig.cache.url(), rules).verb("run").exitCode())
          .as("an unknown authority")
          .isEqualTo(78);
      Daemon daemon =
          rig.daemonAt(url + "&sslrootcert=" + certificates.authority(), rig.cache.url(), rules);

      assertThat(daemon.verb("init", "--print").out())
          .contains("gen:products:${product}:reviews")
          .doesNotContain("unstale_heartbeat");
      assertThat(daemon.verb("setup").out()).startsWith("-- The database is ready.");
      assertThat(daemon.verb("validate").out())
          .contains("a cascade from products is followed exactly");
      Daemon tap = rig.daemon(rules).launch("tap");
      daemon.start();
      Rig.awaitLogged(tap, "watching");
      rig.fill("product:7", "reviews:7");
      rig.sql("DELETE FROM products WHERE id = 7");
      rig.awaitGone("product:7", "reviews:7");
      Rig.awaitLogged(tap, " DELETE shop.products\n  unlink product:7\n");

      assertThat(admin.verb("teardown").err()).endsWith("stop it first\n");
      rig.stop(daemon);
      assertThat(admin.verb("teardown").out()).contains("dropped the table unstale_heartbeat");
    }
  }
}
