package dev.unstale.demo;

import dev.unstale.client.Loader;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Programs;
import dev.unstale.testkit.Valkey;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** What the demo shows, once everything runs. */
record Tour(Postgres database, Valkey cache, Shop shop, KeyEvents events, PrintStream out) {
  private static final int PRODUCTS = 5;
  private static final int WARM_UP_CHANGES = 3000;
  private static final String KEY = "product:1:v1";

  /** A JVM's first changes are slow, and say nothing of a daemon that has run for a minute. */
  void warmUp() throws SQLException, InterruptedException {
    try (var connection = database.connect();
        var update =
            connection.prepareStatement(
                "UPDATE products SET price = price + ? WHERE id IN (3, 5)")) {
      for (int i = 0; i < WARM_UP_CHANGES; i++) {
        update.setInt(1, i % 2 == 0 ? 1 : -1);
        update.executeUpdate();
      }
    }
    // Longer than the delay of the second pass, which would remove what is cached next.
    events.awaitQuiet(Duration.ofMillis(1500));
  }

  void changeAPrice() throws SQLException, InterruptedException {
    for (int id = 2; id <= PRODUCTS; id++) {
      shop.product(id, 1);
    }
    out.println("\nThe application reads a product and its category's list, twice:\n");
    showReads();
    showReads();

    String update = "UPDATE products SET price = 35.00 WHERE id = 1";
    out.println("\nIt changes a price, and does not touch the cache:\n\n  " + update);
    Instant removed;
    try (var connection = database.connect();
        var statement = connection.createStatement()) {
      statement.execute(update);
      removed = events.awaitRemoval(KEY);
    }
    events.awaitQuiet(Duration.ofMillis(1500));
    String committed =
        database.query(
            "SELECT (extract(epoch FROM pg_xact_commit_timestamp(xmin)) * 1e6)::bigint FROM products WHERE id = 1");
    double millis =
        (ChronoUnit.MICROS.between(Instant.EPOCH, removed) - Long.parseLong(committed)) / 1000.0;
    out.printf(
        Locale.ROOT,
        "%nThe key was gone %.2f ms after the commit, and its category's counter rose. The next reads:%n%n",
        millis);
    showReads();
    events.awaitQuiet(Duration.ofMillis(100));
  }

  void invite(String httpAddress) {
    Path server = Programs.valkey();
    String cli = quote(server.toString().replaceAll("-server$", "-cli")) + " -p " + cache.port();
    String psql = quote(Programs.postgres().resolve("psql").toString()) + " " + database.url();
    out.printf(
        """

        Customers and price changes now keep other products busy. Watch the lag on the status page:

          http://%s/

        Try a change of your own, in another terminal:

          %s GET product:2:v1
          %s -c 'UPDATE products SET price = 19.90 WHERE id = 2'
          %s GET product:2:v1

        The rules are in mappings/mappings.yaml.
        The keys that your changes touch show below. Ctrl-C stops everything and removes its files.

        """,
        httpAddress, cli, psql, cli);
  }

  void show(KeyEvents.Event event) {
    out.println("  " + event.key() + (event.removed() ? " removed" : " raised"));
  }

  private void showReads() throws SQLException {
    showRead("product 1", () -> shop.product(1, 1));
    showRead("category 1", () -> shop.category(1));
  }

  private void showRead(String what, Loader<Object, SQLException> read) throws SQLException {
    int queries = shop.queries();
    Object value = read.load();
    out.printf(
        "  %-11s from the %-9s %s%n",
        what, shop.queries() == queries ? "cache" : "database", value);
  }

  private static String quote(String word) {
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
