package dev.unstale.testkit;

import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A database on a throwaway MySQL or MariaDB server, with a binlog of rows. The user root needs no
 * password.
 */
public final class MySql implements SqlDatabase {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private final MySqlServer server;
  private final String database;
  private final boolean ownsServer;

  /** Which server. */
  public enum Flavour {
    MYSQL,
    MARIADB
  }

  private MySql(MySqlServer server, String database, boolean ownsServer) {
    this.server = server;
    this.database = database;
    this.ownsServer = ownsServer;
  }

  /** Starts a server with options such as "gtid-mode=ON". */
  public static MySql start(Flavour flavour, String... options) {
    MySqlServer server = MySqlServer.start(flavour, List.of(options));
    new MySql(server, "", false).sql("CREATE DATABASE shop");
    return new MySql(server, "shop", true);
  }

  /** Starts a server that offers TLS. */
  public static MySql startTls(Flavour flavour, Certificates certificates) {
    // The folder goes when the JVM exits.
    Scratch folder = Scratch.create("tls");
    return start(
        flavour,
        "ssl-cert=" + folder.write("server.crt", certificates.serverCertificate()),
        "ssl-key=" + folder.write("server.key", certificates.serverKey()));
  }

  /** The replica replays the whole binlog, so none of that may have been purged. */
  @Override
  public MySql replica(String... options) {
    MySqlServer replica =
        MySqlServer.start(
            flavour(), Stream.concat(server.options().stream(), Stream.of(options)).toList());
    String source =
        flavour() == Flavour.MYSQL
            ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %d, SOURCE_USER = 'root', SOURCE_CONNECT_RETRY = 1"
            : "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = 'root', MASTER_CONNECT_RETRY = 1";
    new MySql(replica, "", false)
        .sql("SET GLOBAL read_only = ON; " + source.formatted(port()) + "; START REPLICA");
    MySql copy = new MySql(replica, database, true);
    String marker = "replica_" + replica.port();
    sql("CREATE DATABASE " + marker);
    Wait.until(
        () -> copy.query("SHOW DATABASES LIKE '" + marker + "'").equals(marker),
        "the replica did not catch up");
    return copy;
  }

  /** Starts another server from a copy of this one's files, as they are at this moment. */
  public MySql copy() {
    return new MySql(server.copy(), database, true);
  }

  @Override
  public void promote() {
    sql("STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF");
  }

  @Override
  public MySql newDatabase() {
    String name = "test_" + DATABASES.incrementAndGet();
    sql("CREATE DATABASE " + name);
    return new MySql(server, name, false);
  }

  public Flavour flavour() {
    return server.flavour();
  }

  @Override
  public String url() {
    return flavour().name().toLowerCase(Locale.ROOT)
        + "://root@127.0.0.1:"
        + port()
        + "/"
        + database;
  }

  @Override
  public int port() {
    return server.port();
  }

  @Override
  public String database() {
    return database;
  }

  @Override
  public Connection connect() {
    return server.connect(database);
  }

  @Override
  public void stop() {
    server.stop("TERM");
  }

  @Override
  public void crash() {
    server.stop("KILL");
  }

  @Override
  public void restart() {
    stop();
    server.launch();
  }

  @Override
  public void close() {
    if (ownsServer) {
      server.close();
    } else {
      Cleanup.quietly(() -> sql("DROP DATABASE IF EXISTS " + database));
    }
  }
}
