package dev.unstale.demo;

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

/**
 * What the demo shows, once everything runs. It plays the application, which only reads the cache.
 */
record Tour(Postgres database, Valkey cache, KeyEvents events, PrintStream out) {
  private static final int PRODUCTS = 5;
  private static final int WARM_UP_CHANGES = 3000;
  private static final String KEY = "product:1:v1";
  private static final String COUNTER = "gen:category:1";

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
    for (int id = 1; id <= PRODUCTS; id++) {
      cache
          .redis()
          .set(
              "product:" + id + ":v1",
              database.query("SELECT to_json(p) FROM products p WHERE id = " + id));
    }
    out.println("\nThe application has cached its products:\n");
    showKeys();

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
        "%nThe key was gone %.2f ms after the commit, and its category's counter rose:%n%n",
        millis);
    showKeys();
  }

  void invite(String httpAddress) {
    Path server = Programs.valkey();
    String cli = quote(server.toString().replaceAll("-server$", "-cli")) + " -p " + cache.port();
    String psql = quote(Programs.postgres().resolve("psql").toString()) + " " + database.url();
    out.printf(
        """

        Try one of your own, in another terminal:

          %s GET product:2:v1
          %s -c 'UPDATE products SET price = 19.90 WHERE id = 2'
          %s GET product:2:v1

        The rules are in mappings/mappings.yaml, and the metrics at http://%s/metrics
        Changes to the shop's keys show below. Ctrl-C stops everything and removes its files.

        """,
        cli, psql, cli, httpAddress);
  }

  void show(KeyEvents.Event event) {
    out.println("  " + event.key() + (event.removed() ? " removed" : " raised"));
  }

  private void showKeys() {
    for (String key : new String[] {KEY, COUNTER}) {
      String value = cache.redis().get(key);
      out.printf("  GET %-15s %s%n", key, value == null ? "(nil)" : value);
    }
  }

  private static String quote(String word) {
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
