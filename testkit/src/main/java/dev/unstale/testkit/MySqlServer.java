package dev.unstale.testkit;

import static java.util.Objects.requireNonNull;

import dev.unstale.testkit.MySql.Flavour;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The data directory and the process behind {@link MySql}. */
final class MySqlServer implements AutoCloseable {
  private static final Map<Flavour, Path> TEMPLATES = new EnumMap<>(Flavour.class);
  private static final List<String> SMALL =
      List.of(
          "--innodb-buffer-pool-size=256M",
          "--innodb-flush-log-at-trx-commit=2",
          "--innodb-doublewrite=0",
          "--innodb-flush-method=fsync",
          "--performance-schema=OFF");

  private final Flavour flavour;
  private final List<String> options;
  private final Scratch folder = Scratch.create("mysql");
  private final int port = Ports.free();
  private volatile @Nullable Job job;

  private MySqlServer(Flavour flavour, List<String> options) {
    this.flavour = flavour;
    this.options = options;
  }

  static MySqlServer start(Flavour flavour, List<String> options) {
    MySqlServer server = new MySqlServer(flavour, options);
    Attempt.run(() -> Scratch.copy(template(flavour), server.folder.path().resolve("data")));
    server.launch();
    return server;
  }

  MySqlServer copy() {
    MySqlServer copy = new MySqlServer(flavour, options);
    Path data = copy.folder.path().resolve("data");
    Job running = requireNonNull(job);
    running.signal("STOP");
    try {
      Attempt.run(() -> Scratch.copy(folder.path().resolve("data"), data));
    } finally {
      running.signal("CONT");
    }
    forgetUuid(data);
    copy.launch();
    return copy;
  }

  /** Each copy of a data directory must make a UUID for itself. */
  private static void forgetUuid(Path data) {
    Attempt.run(() -> Files.deleteIfExists(data.resolve("auto.cnf")));
  }

  void launch() {
    List<String> command = command(program(flavour), folder.path());
    command.addAll(SMALL);
    command.addAll(
        List.of(
            "--port=" + port,
            "--bind-address=127.0.0.1",
            "--socket=" + folder.path().resolve("socket"),
            "--server-id=" + port,
            "--log-bin=binlog",
            "--relay-log=relay",
            "--binlog-format=ROW",
            "--sync-binlog=0",
            "--character-set-server=utf8mb4",
            "--loose-mysqlx=OFF"));
    options.forEach(option -> command.add("--" + option));
    Job started = Child.start(new ProcessBuilder(command), folder.path().resolve("log"));
    job = started;
    started.awaitServing(
        flavour.name(),
        () -> {
          connect("").close();
          return true;
        });
  }

  private static Path program(Flavour flavour) {
    return Programs.find(flavour == Flavour.MYSQL ? Programs.MYSQL : Programs.MARIADB);
  }

  private static List<String> command(Path program, Path home) {
    return new ArrayList<>(
        List.of(
            program.toString(),
            "--no-defaults",
            "--datadir=" + home.resolve("data"),
            // A server that starts deletes every temporary table there, other servers' too.
            "--tmpdir=" + home,
            "--user=" + System.getProperty("user.name")));
  }

  /** Copying a data directory is much faster than making one. It goes when the JVM exits. */
  private static synchronized Path template(Flavour flavour) {
    return TEMPLATES.computeIfAbsent(
        flavour,
        absent -> {
          Path home = Scratch.create("mysql").path();
          List<String> command;
          if (flavour == Flavour.MYSQL) {
            command = command(program(flavour), home);
            command.add("--initialize-insecure");
          } else {
            command =
                command(program(flavour).resolve("../../bin/mariadb-install-db").normalize(), home);
            command.addAll(List.of("--auth-root-authentication-method=normal", "--skip-test-db"));
          }
          Child.start(new ProcessBuilder(command), home.resolve("log")).complete(command.get(0));
          forgetUuid(home.resolve("data"));
          return home.resolve("data");
        });
  }

  /** Does nothing if the server is down. */
  void stop(String signal) {
    Job running = job;
    if (running != null) {
      running.signal(signal);
      running.awaitExit(Wait.PATIENCE);
      running.close();
    }
  }

  Connection connect(String database) {
    return Attempt.get(
        () ->
            DriverManager.getConnection(
                "jdbc:mariadb://127.0.0.1:"
                    + port
                    + "/"
                    + database
                    + "?user=root&allowMultiQueries=true"));
  }

  Flavour flavour() {
    return flavour;
  }

  List<String> options() {
    return options;
  }

  int port() {
    return port;
  }

  @Override
  public void close() {
    Job running = job;
    if (running != null) {
      running.close();
    }
    folder.close();
  }
}
