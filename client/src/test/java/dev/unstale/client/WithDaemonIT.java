package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Node;
import dev.unstale.testkit.Ports;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The library and the Node.js example beside the packaged daemon. */
class WithDaemonIT {
  private static final String PRODUCTS =
      "CREATE TABLE products (id int PRIMARY KEY, price int); INSERT INTO products VALUES (7, 10)";

  /** Without a second pass, only the library stands between a stalled load and the cache. */
  private static final String MAPPINGS =
      """
      repeat_after: 0s
      tables:
        products:
          unlink: "product:${id}"
          incr: "gen:${id}"
          stamp: "stamp:${id}"
          purge: "set:${id}"
      """;

  @AutoClose private final Postgres database = Postgres.start();
  @AutoClose private final Valkey cache = Valkey.start();

  @AutoClose
  private final Daemon daemon =
      Daemon.of(database.url(), cache.url(), MAPPINGS).env("JAVA_OPTS", "-XX:TieredStopAtLevel=1");

  @BeforeEach
  void start() {
    database.sql(PRODUCTS);
    daemon.setup().start();
  }

  @Test
  void everyKindOfKeyReadsItsOwnWritesUntilTheDaemonIsGone() throws Exception {
    URI nobody = URI.create("http://127.0.0.1:" + Ports.free());
    try (Unstale unstale =
        Unstale.builder(cache.url(), WhenUnsure.loadFromDatabase(10))
            .timeout(Duration.ofSeconds(10))
            .inProcess(100)
            .daemons(nobody, URI.create("http://" + daemon.address()))
            .build()) {
      Family<String> prices = unstale.family("prices", Codec.json(String.class), Rig.HOUR);
      List<Key> keys =
          List.of(
              Key.of("product:7"),
              Key.of("list:g").generation("gen:7"),
              Key.of("page").tag("stamp:7"),
              Key.of("member").in("set:7"));
      for (Key key : keys) {
        prices.get(
            key,
            () -> {
              String old = price();
              write(unstale, "UPDATE products SET price = price + 1");
              return old;
            });
        awaitHit(prices, key);

        write(unstale, "UPDATE products SET price = price + 1");
        assertThat(prices.get(key, this::price)).as(key.toString()).isEqualTo(price());
        write(unstale, "UPDATE products SET price = price + 1");
      }

      keys.forEach(key -> awaitHit(prices, key));
      write(unstale, "TRUNCATE products; INSERT INTO products VALUES (8, 0)");
      for (Key key : keys) {
        assertThat(prices.get(key, () -> "swept")).as(key.toString()).isEqualTo("swept");
      }
      assertThatThrownBy(() -> unstale.await("yesterday", Duration.ofSeconds(10)))
          .hasMessageContaining("must be an LSN");

      daemon.kill();
      Wait.until(
          () -> "unvouched".equals(prices.get(keys.get(0), () -> "unvouched")),
          "the mark did not lapse");
      assertThat(unstale.await("0/0", Duration.ofSeconds(1))).isFalse();
    }
  }

  @Test
  void theNodeExampleRefusesAnOvertakenFillAndSharesItsEntries() {
    Node node = Node.install(Checkout.resolve("client/target/node"), "redis@5.8.3", "pg@8.16.3");
    Path lua = Checkout.resolve("client/src/main/resources/dev/unstale/client");

    String output =
        node.run(
            Checkout.resolve("client/examples/reader.mjs"),
            cache.url(),
            database.url(),
            "http://" + daemon.address(),
            lua.toString());

    assertThat(output.lines())
        .containsExactly("10 from the database", "11 from the database", "11 from the cache");
    try (Unstale unstale =
        Unstale.builder(cache.url(), WhenUnsure.loadFromDatabase(1))
            .timeout(Duration.ofSeconds(10))
            .build()) {
      assertThat(unstale.get("product:7", Duration.ofHours(1), Integer.class, () -> -1))
          .isEqualTo(11);
    }
  }

  private void awaitHit(Family<String> prices, Key key) {
    assertThat(prices.get(key, this::price)).as(key.toString()).isEqualTo(price());
    Wait.until(
        () -> {
          var loaded = new AtomicBoolean();
          prices.get(
              key,
              () -> {
                loaded.set(true);
                return price();
              });
          return !loaded.get();
        },
        "no hit");
  }

  private String price() {
    return database.query("SELECT price FROM products");
  }

  private void write(Unstale unstale, String sql) throws InterruptedException {
    database.sql(sql);
    assertThat(
            unstale.await(
                database.query("SELECT pg_current_wal_insert_lsn()"), Duration.ofSeconds(30)))
        .as(daemon.log())
        .isTrue();
  }
}
