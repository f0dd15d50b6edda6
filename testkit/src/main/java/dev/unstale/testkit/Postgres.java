package dev.unstale.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A database on a throwaway PostgreSQL server, ready for logical replication. The role postgres
 * needs no password, and every other role needs one.
 */
public final class Postgres implements SqlDatabase {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private final PostgresServer server;
  private final String database;
  private final boolean ownsServer;

  private Postgres(PostgresServer server, String database, boolean ownsServer) {
    this.server = server;
    this.database = database;
    this.ownsServer = ownsServer;
  }

  /** Starts a server with settings such as "max_wal_senders=4", which ALTER SYSTEM can override. */
  public static Postgres start(String... settings) {
    return launch(PostgresServer.create(), "postgres", settings);
  }

  /** Starts a server that refuses connections without TLS. */
  public static Postgres startTls(Certificates certificates) {
    PostgresServer server = PostgresServer.create();
    server.requireTls(certificates);
    return launch(server, "postgres");
  }

  /** Starts a streaming standby of this server, and returns this database on it. */
  @Override
  public Postgres replica(String... settings) {
    Postgres standby = launch(server.backUp(), database, settings);
    Wait.until(
        () -> standby.query("SELECT status FROM pg_stat_wal_receiver").equals("streaming"),
        "the standby did not start streaming");
    return standby;
  }

  private static Postgres launch(PostgresServer server, String database, String... settings) {
    try {
      server.configure(settings);
      server.start();
      return new Postgres(server, database, true);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /** A fresh database on this server. Closing it drops it and its slots, and leaves the server. */
  @Override
  public Postgres newDatabase() {
    return newDatabase("");
  }

  /** Takes the options of CREATE DATABASE. */
  public Postgres newDatabase(String options) {
    String name = "test_" + DATABASES.incrementAndGet();
    sql("CREATE DATABASE " + name + " " + options);
    return new Postgres(server, name, false);
  }

  @Override
  public String url() {
    return urlAs("postgres");
  }

  public String url(String user, String password) {
    return urlAs(escape(user) + ":" + escape(password));
  }

  @Override
  public int port() {
    return server.port();
  }

  @Override
  public String database() {
    return database;
  }

  /** The major version. */
  public int version() {
    return Integer.parseInt(query("SHOW server_version_num")) / 10_000;
  }

  public Path dataDirectory() {
    return server.data();
  }

  public String log() {
    return server.log();
  }

  @Override
  public Connection connect() {
    return server.connect(database);
  }

  /** A fast shutdown. Fails if it takes over 15 s. */
  @Override
  public void stop() {
    server.stop("INT");
  }

  /** Ends the server without a checkpoint, so that its next start goes through crash recovery. */
  @Override
  public void crash() {
    server.stop("QUIT");
  }

  /** Starts the server again on the same port and data, after stopping it if it is up. */
  @Override
  public void restart() {
    stop();
    server.start();
  }

  @Override
  public void promote() {
    // Waiting inside pg_promote holds a snapshot, which can block the replay that it waits for.
    sql("SELECT pg_promote(wait => false)");
    Wait.until(
        () -> query("SELECT pg_is_in_recovery()").equals("f"), "the standby was not promoted");
  }

  @Override
  public void close() {
    if (ownsServer) {
      server.close();
    } else if (server.isRunning()) {
      Cleanup.quietly(() -> Wait.until(this::drop, "could not drop the database " + database));
    }
  }

  /** Dropping a database drops its slots, but only those that nobody is reading. */
  private boolean drop() {
    var admin = new Postgres(server, "postgres", false);
    admin.sql(
        "SELECT pg_terminate_backend(active_pid, 5000) FROM pg_replication_slots WHERE database = '%s'"
            .formatted(database));
    admin.sql("DROP DATABASE IF EXISTS " + database + " WITH (FORCE)");
    return true;
  }

  private String urlAs(String credentials) {
    return "postgresql://" + credentials + "@127.0.0.1:" + port() + "/" + database;
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
