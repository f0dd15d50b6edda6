package dev.unstale.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds programs: where an override says, else among the installed ones, else by installing. */
public final class Programs {
  static final Program POSTGRES =
      new Program(
          "postgres",
          "postgres",
          List.of("postgresql"),
          List.of("postgresql"),
          server -> Files.exists(home(server).resolve("initdb")) && majorVersion(server) >= 15);
  static final Program VALKEY =
      new Program(
          "valkey",
          "valkey-server",
          List.of("valkey-server"),
          List.of("valkey-server"),
          any -> true);
  static final Program MYSQL =
      new Program(
          "mysql",
          "mysqld",
          List.of("mysql-server-core-8.0"),
          List.of("mysql-server=8.4"),
          server -> !output(server, "--version").orElse("MariaDB").contains("MariaDB"));
  static final Program MARIADB =
      new Program(
          "mariadb",
          "mariadbd",
          List.of("mariadb-server-core", "mariadb-client-core"),
          List.of(),
          any -> true);
  private static final Program REDIS =
      new Program(
          "redis",
          "redis-server",
          List.of("redis-server"),
          List.of("redis-server"),
          server -> majorVersion(server) >= 7);
  private static final Program NODE =
      new Program(
          "node",
          "node",
          List.of("nodejs", "npm"),
          List.of("nodejs"),
          node -> Files.exists(node.resolveSibling("npm")) && majorVersion(node) >= 18);
  // conda-forge's build lacks promtool, which later releases of Debian package on its own.
  private static final Program PROMETHEUS =
      new Program(
          "prometheus",
          "prometheus",
          List.of("prometheus", "promtool"),
          List.of(),
          server -> Files.exists(server.resolveSibling("promtool")));

  private static final Map<String, Optional<Path>> FOUND = new HashMap<>();

  private Programs() {}

  /** The folder that holds postgres, initdb, psql and the rest. */
  public static Path postgres() {
    return home(find(POSTGRES));
  }

  /** valkey-server, or redis-server where that is asked for or Valkey cannot be had. */
  public static Path valkey() {
    if (REDIS.override().isPresent() && VALKEY.override().isEmpty()) {
      return find(REDIS);
    }
    return obtain(VALKEY).or(() -> obtain(REDIS)).orElseThrow(() -> missing(VALKEY));
  }

  /** node, with npm beside it. */
  public static Path node() {
    return find(NODE);
  }

  /** prometheus, with promtool beside it. Installing Debian's package would start a service. */
  static Path prometheus() {
    return overridden(PROMETHEUS)
        .or(() -> installed(PROMETHEUS))
        .or(() -> Installer.unpackFromDebian(PROMETHEUS) ? installed(PROMETHEUS) : Optional.empty())
        .orElseThrow(() -> missing(PROMETHEUS));
  }

  /** The program's executable. Fails, naming the command to run, if it cannot be had. */
  public static Path find(Program program) {
    return obtain(program).orElseThrow(() -> missing(program));
  }

  private static synchronized Optional<Path> obtain(Program program) {
    return FOUND.computeIfAbsent(
        program.name(),
        name ->
            overridden(program)
                .or(() -> installed(program))
                .or(() -> Installer.fromCondaForge(program) ? installed(program) : Optional.empty())
                .or(() -> Installer.fromDebian(program) ? installed(program) : Optional.empty()));
  }

  private static Optional<Path> overridden(Program program) {
    Optional<Path> file = program.override().map(folder -> folder.resolve(program.executable()));
    if (file.isPresent() && !Files.isExecutable(file.get())) {
      throw new IllegalStateException(
          "%s must name the folder that holds %s, but there is no %s"
              .formatted(program.overrideVariable(), program.executable(), file.get()));
    }
    return file;
  }

  private static Optional<Path> installed(Program program) {
    return Stream.of(path(), debianPostgres(), Installer.cached(program).stream())
        .flatMap(folders -> folders)
        .map(folder -> folder.resolve(program.executable()))
        .filter(Files::isExecutable)
        .filter(program.suits())
        .findFirst();
  }

  static Optional<Path> onPath(String executable) {
    return path().map(folder -> folder.resolve(executable)).filter(Files::isExecutable).findFirst();
  }

  private static Stream<Path> path() {
    String path = System.getenv().getOrDefault("PATH", "") + ":/usr/sbin";
    return Arrays.stream(path.split(":")).filter(folder -> !folder.isEmpty()).map(Path::of);
  }

  /** Debian keeps each version's server programs off the PATH. */
  private static Stream<Path> debianPostgres() {
    return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
        .flatMap(Arrays::stream)
        .map(version -> version.toPath().resolve("bin"))
        .sorted(Comparator.reverseOrder());
  }

  private static IllegalStateException missing(Program program) {
    return new IllegalStateException(
        "%s is not installed. Run this, then try again:%n  %s%nOr set %s to the folder that holds it."
            .formatted(program.executable(), advice(program), program.overrideVariable()));
  }

  private static String advice(Program program) {
    // Debian 12 and its peers have no Valkey.
    boolean needsRedis = program.equals(VALKEY) && !Installer.debianHas(VALKEY);
    return Installer.advice(needsRedis ? REDIS : program);
  }

  private static Path home(Path executable) {
    return Attempt.get(() -> executable.toRealPath().resolve("..").normalize());
  }

  private static int majorVersion(Path executable) {
    Matcher number = Pattern.compile("\\d+").matcher(output(executable, "--version").orElse(""));
    return number.find() ? Integer.parseInt(number.group()) : 0;
  }

  /** What a quick command prints, if it succeeds. */
  static Optional<String> output(Path executable, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, executable.toString());
    try (var scratch = Scratch.create("probe");
        var child = Child.start(new ProcessBuilder(command), scratch.path().resolve("log"))) {
      return child.awaitExit(Wait.PATIENCE) == 0 ? Optional.of(child.log()) : Optional.empty();
    }
  }
}
