package dev.unstale.testkit;

import static java.nio.file.StandardOpenOption.APPEND;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data directory and the process behind {@link Postgres}. */
final class PostgresServer implements AutoCloseable {
  private static final Host HOST = Host.postgres();
  private static final Duration SHUTDOWN_LIMIT = Duration.ofSeconds(15);
  private static @Nullable Path template;

  private final Scratch folder = unprivilegedFolder();
  private final int port = Ports.free();
  private volatile @Nullable Job job;

  private PostgresServer() {}

  static PostgresServer create() {
    var server = new PostgresServer();
    Attempt.run(() -> Scratch.copy(template(), server.data()));
    server.admit("host");
    server.configure(
        "listen_addresses=127.0.0.1",
        "unix_socket_directories=",
        "wal_level=logical",
        "fsync=off",
        "max_wal_senders=32",
        "max_replication_slots=32");
    return server;
  }

  /** A standby's data directory. Like any base backup it inherits this server's settings. */
  PostgresServer backUp() {
    var standby = new PostgresServer();
    String arguments = "-h 127.0.0.1 -p " + port + " -U postgres -D data -R -N -c fast";
    HOST.start(standby.folder.path(), "pg_basebackup", List.of(arguments.split(" ")))
        .complete("pg_basebackup");
    return standby;
  }

  void requireTls(Certificates certificates) {
    write("server.crt", certificates.serverCertificate());
    write("server.key", certificates.serverKey());
    admit("hostssl");
    configure("ssl=on");
  }

  /** Writes to postgresql.conf, as ALTER SYSTEM could not override the command line. */
  void configure(String... settings) {
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      String value = parts[1].strip();
      String line = parts[0] + " = " + (value.startsWith("'") ? value : "'" + value + "'") + "\n";
      Attempt.run(() -> Files.writeString(data().resolve("postgresql.conf"), line, APPEND));
    }
  }

  void start() {
    Job started =
        HOST.start(folder.path(), "postgres", List.of("-D", "data", "-p", String.valueOf(port)));
    job = started;
    started.awaitServing(
        "PostgreSQL",
        () -> {
          connect("postgres").close();
          return true;
        });
  }

  /** Shuts down by the signal's mode. Does nothing if the server is down. */
  void stop(String signal) {
    Job running = job;
    if (running != null) {
      running.signal(signal);
      running.awaitExit(SHUTDOWN_LIMIT);
      running.close();
    }
  }

  boolean isRunning() {
    Job running = job;
    return running != null && running.isAlive();
  }

  Connection connect(String database) {
    String url = "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
    return Attempt.get(() -> DriverManager.getConnection(url));
  }

  int port() {
    return port;
  }

  Path data() {
    return folder.path().resolve("data");
  }

  String log() {
    Job last = job;
    return last == null ? "" : last.log();
  }

  @Override
  public void close() {
    Job running = job;
    if (running != null) {
      running.close();
    }
    folder.close();
  }

  private void admit(String transport) {
    write(
        "pg_hba.conf",
        """
        HOST all,replication postgres 127.0.0.1/32 trust
        HOST all,replication all 127.0.0.1/32 scram-sha-256
        """
            .replace("HOST", transport));
  }

  private void write(String name, String text) {
    Path file = Attempt.get(() -> Files.writeString(data().resolve(name), text));
    Attempt.run(
        () -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------")));
    Account.UNPRIVILEGED.take(file);
  }

  /** Copying a data directory is several times faster than initdb. It goes when the JVM exits. */
  private static synchronized Path template() {
    if (template == null) {
      Path home = unprivilegedFolder().path();
      String locale = System.getProperty("os.name").equals("Linux") ? "C.UTF-8" : "en_US.UTF-8";
      String arguments = "-D data -N -A trust -U postgres -E UTF8 --locale=" + locale;
      HOST.start(home, "initdb", List.of(arguments.split(" "))).complete("initdb");
      template = home.resolve("data");
    }
    return template;
  }

  private static Scratch unprivilegedFolder() {
    var folder = Scratch.create("postgres");
    Account.UNPRIVILEGED.take(folder.path());
    return folder;
  }
}
