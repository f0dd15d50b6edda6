package dev.unstale.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A process of this machine that does not outlive the JVM. */
public final class Child implements Job {
  private final Process process;
  private final Path log;
  private final String lastSignal;

  private Child(Process process, Path log, String lastSignal) {
    this.process = process;
    this.log = log;
    this.lastSignal = lastSignal;
  }

  /** Appends the output to the log, and the errors too unless the builder sends them elsewhere. */
  public static Child start(ProcessBuilder builder, Path log) {
    return start(builder, log, "KILL");
  }

  /** The last signal ends the program: PostgreSQL, for one, leaks shared memory on SIGKILL. */
  static Child start(ProcessBuilder builder, Path log, String lastSignal) {
    builder.redirectInput(new File("/dev/null")).redirectOutput(Redirect.appendTo(log.toFile()));
    builder.redirectErrorStream(builder.redirectError().equals(Redirect.PIPE));
    return Cleanup.open(() -> new Child(builder.start(), log, lastSignal));
  }

  public long pid() {
    return process.pid();
  }

  @Override
  public void signal(String name) {
    if (process.isAlive()) {
      var kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid());
      Attempt.run(() -> kill.redirectError(Redirect.DISCARD).start().waitFor());
    }
  }

  @Override
  public boolean isAlive() {
    return process.isAlive();
  }

  @Override
  public int awaitExit(Duration limit) {
    if (!Attempt.get(() -> process.waitFor(limit.toMillis(), MILLISECONDS))) {
      throw new IllegalStateException(
          "process %d is still running after %d s:\n%s".formatted(pid(), limit.toSeconds(), log()));
    }
    return process.exitValue();
  }

  @Override
  public String log() {
    return read(log);
  }

  @Override
  public synchronized void close() {
    Cleanup.quietly(this::end);
    Cleanup.forget(this);
  }

  private void end() throws InterruptedException {
    if (!process.isAlive()) {
      return;
    }
    List<ProcessHandle> descendants = process.descendants().toList();
    if (!lastSignal.equals("KILL")) {
      signal(lastSignal);
      process.waitFor(10, SECONDS);
    }
    process.destroyForcibly().waitFor(10, SECONDS);
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Reads a log that may be absent, or end in half a character. */
  static String read(Path log) {
    return Files.exists(log) ? new String(Attempt.get(() -> Files.readAllBytes(log)), UTF_8) : "";
  }
}
