package dev.unstale.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A private temporary folder that goes when it is closed or the JVM exits. */
public final class Scratch implements AutoCloseable {
  private final Path path;

  private Scratch(Path path) {
    this.path = path;
  }

  public static Scratch create(String purpose) {
    return Cleanup.open(
        () -> new Scratch(Files.createTempDirectory("unstale-" + purpose + "-").toRealPath()));
  }

  public Path path() {
    return path;
  }

  public Path write(String name, String text) {
    return Attempt.get(() -> Files.writeString(path.resolve(name), text));
  }

  @Override
  public synchronized void close() {
    Cleanup.quietly(() -> delete(path));
    Cleanup.forget(this);
  }

  static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path file : tree.toList()) {
        Files.copy(
            file,
            to.resolve(from.relativize(file)),
            java.nio.file.StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  static void delete(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }
}
