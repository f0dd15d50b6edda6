package dev.unstale.demo;

import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Valkey;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;

/**
 * Starts the servers and the daemon, gives the tour and stays up. The test kit cleans up on exit.
 */
public final class Demo {
  private Demo() {}

  public static void main(String[] arguments)
      throws IOException, SQLException, InterruptedException {
    try {
      run();
    } catch (RuntimeException | SQLException e) {
      // Ctrl-C reaches the servers too. If that is the cause, the JVM ends during this pause.
      Thread.sleep(2000);
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void run() throws IOException, SQLException, InterruptedException {
    System.out.println("Starting PostgreSQL and the cache, and loading the shop.");
    String mappings = Checkout.resolve("mappings/mappings.yaml").toString();
    try (var database = Postgres.start("track_commit_timestamp=on");
        var cache = Valkey.start();
        var connection = database.connect();
        var shop = new Shop(connection, cache.url());
        var events = new KeyEvents(cache);
        var daemon = Daemon.of(database.url(), cache.url(), "", "--mappings", mappings)) {
      database.sql(Files.readString(Checkout.resolve("demo/schema.sql")));
      System.out.println("Running `unstale setup --apply` and `unstale run`, and warming it up.");
      daemon.setup().start();

      var tour = new Tour(database, cache, shop, events, System.out);
      tour.warmUp();
      tour.changeAPrice();
      var traffic = new Traffic(connection, shop);
      tour.invite(daemon.address());
      while (daemon.isAlive()) {
        traffic.step();
        events.drain(Traffic.PAUSE).forEach(tour::show);
      }
      throw new IllegalStateException("The daemon has stopped:\n" + daemon.log());
    }
  }
}
