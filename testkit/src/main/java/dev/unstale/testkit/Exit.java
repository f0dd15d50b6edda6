package dev.unstale.testkit;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** How a program ended. */
public record Exit(int code, String log) {
  /** Runs a program, with its own folder first on the PATH, as npm needs to find node. */
  public static Exit of(Path program, String... arguments) {
    var builder = new ProcessBuilder(program.toString());
    builder.command().addAll(List.of(arguments));
    builder
        .environment()
        .merge(
            "PATH",
            String.valueOf(program.getParent()),
            (old, own) -> own + File.pathSeparator + old);
    try (Scratch scratch = Scratch.create("program");
        Child child = Child.start(builder, scratch.path().resolve("log"))) {
      return new Exit(child.awaitExit(Duration.ofMinutes(3)), child.log());
    }
  }

  /** What it printed. Throws if it failed. */
  public String output() {
    if (code != 0) {
      throw new IllegalStateException("exit code " + code + ":\n" + log);
    }
    return log.strip();
  }
}
