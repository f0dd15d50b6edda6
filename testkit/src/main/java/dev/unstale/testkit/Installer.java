package dev.unstale.testkit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Installs a program: into a cache folder, or from Debian's packages as root. */
final class Installer {
  private static final String COMPLETE = ".complete";
  private static final String UNPACK =
      """
      mkdir "$0"; cd "$0"
      for name; do
        if apt-cache show "$name" 2>/dev/null | grep -q .; then apt-get -qq download "$name"; fi
      done
      for package in *.deb; do dpkg-deb -x "$package" .; rm "$package"; done
      ln -s usr/bin bin
      """;

  private Installer() {}

  /** The folder of executables that an earlier, finished installation left. */
  static Optional<Path> cached(Program program) {
    return Optional.of(cache().resolve(program.name()))
        .filter(prefix -> Files.exists(prefix.resolve(COMPLETE)))
        .map(prefix -> prefix.resolve("bin"));
  }

  static boolean fromCondaForge(Program program) {
    return Stream.of("micromamba", "mamba", "conda")
        .filter(name -> !program.condaForge().isEmpty())
        .flatMap(name -> Programs.onPath(name).stream())
        .findFirst()
        .map(conda -> intoCache(program, prefix -> create(conda, program, prefix)))
        .orElse(false);
  }

  private static boolean create(Path conda, Program program, Path prefix) {
    announce(program.condaForge(), "from conda-forge into " + prefix);
    return succeeds(
        program.condaForge(),
        conda.toString(),
        "create",
        "-qy",
        "-p",
        prefix.toString(),
        "--override-channels",
        "-c",
        "conda-forge");
  }

  /**
   * Unpacks those of a program's Debian packages that this release has, without their dependencies.
   * That needs no root and starts no service, but suits only a program that stands alone.
   */
  static boolean unpackFromDebian(Program program) {
    return Programs.onPath("apt-get").isPresent()
        && intoCache(
            program,
            prefix -> {
              announce(program.debian(), "by unpacking into " + prefix);
              return (!Account.CURRENT.isRoot() || succeeds(List.of(), "apt-get", "-qq", "update"))
                  && succeeds(program.debian(), "sh", "-ec", UNPACK, prefix.toString());
            });
  }

  private static boolean intoCache(Program program, Predicate<Path> fill) {
    return Attempt.get(
        () -> {
          Path prefix = Files.createDirectories(cache()).resolve(program.name());
          // Another test run may be installing the same program.
          try (var file =
                  FileChannel.open(cache().resolve(program.name() + ".lock"), CREATE, WRITE);
              var lock = file.lock()) {
            if (cached(program).isPresent()) {
              return true;
            }
            Scratch.delete(prefix);
            if (!fill.test(prefix)) {
              return false;
            }
            Files.createFile(prefix.resolve(COMPLETE));
            return true;
          }
        });
  }

  static boolean fromDebian(Program program) {
    if (!Account.CURRENT.isRoot() || Programs.onPath("apt-get").isEmpty()) {
      return false;
    }
    announce(program.debian(), "with apt-get");
    return succeeds(List.of(), "apt-get", "-qq", "update")
        && succeeds(program.debian(), "apt-get", "-qqy", "--no-install-recommends", "install");
  }

  static boolean debianHas(Program program) {
    return Programs.onPath("apt-cache")
        .flatMap(apt -> Programs.output(apt, "show", program.debian().get(0)))
        .isPresent();
  }

  /** The one command that would make the program available. */
  static String advice(Program program) {
    return Programs.onPath("apt-get").isPresent()
        ? "sudo apt-get install " + String.join(" ", program.debian())
        : "conda install -c conda-forge " + String.join(" ", program.condaForge());
  }

  /** Root's home is closed to the unprivileged user that runs PostgreSQL. */
  private static Path cache() {
    if (Account.CURRENT.isRoot()) {
      return Path.of("/var/cache/unstale-testkit");
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(
        System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache"), "unstale-testkit");
  }

  private static void announce(List<String> packages, String how) {
    System.err.println("Installing " + String.join(", ", packages) + " " + how);
  }

  private static boolean succeeds(List<String> packages, String... command) {
    var builder = new ProcessBuilder(Stream.concat(Stream.of(command), packages.stream()).toList());
    builder.environment().put("DEBIAN_FRONTEND", "noninteractive");
    try (var scratch = Scratch.create("install");
        var child = Child.start(builder, scratch.path().resolve("log"))) {
      if (child.awaitExit(Duration.ofMinutes(20)) == 0) {
        return true;
      }
      System.err.println("That failed:\n" + child.log().strip().indent(2));
      return false;
    }
  }
}
