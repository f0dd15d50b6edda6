package dev.unstale.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** A folder of npm packages, for the scripts that need them. */
public record Node(Path project) {
  public static Node install(Path project, String... packages) {
    Attempt.run(() -> Files.createDirectories(project));
    Stream<String> install =
        Stream.of(
            "install", "--prefix=" + project, "--ignore-scripts", "--no-audit", "--prefer-offline");
    Exit.of(
            Programs.node().resolveSibling("npm"),
            Stream.concat(install, Stream.of(packages)).toArray(String[]::new))
        .output();
    return new Node(project);
  }

  /** Runs a copy of the script beside the packages, and returns what it printed. */
  public String run(Path script, String... arguments) {
    Path copy =
        Attempt.get(
            () ->
                Files.copy(
                    script,
                    project.resolve(script.getFileName()),
                    StandardCopyOption.REPLACE_EXISTING));
    return Exit.of(
            Programs.node(),
            Stream.concat(Stream.of(copy.toString()), Stream.of(arguments)).toArray(String[]::new))
        .output();
  }
}
