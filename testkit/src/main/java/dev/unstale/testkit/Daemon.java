package dev.unstale.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The packaged daemon, driven from outside, in a scratch folder of its own. */
public final class Daemon implements AutoCloseable {
  private static final String MAPPINGS = "mappings.yaml";

  private final Scratch folder = Scratch.create("daemon");
  private final int port = Ports.free();
  private final List<String> flags = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private volatile @Nullable Child child;

  /** How a verb ended. */
  public record Result(int exitCode, String out, String err) {}

  /** An HTTP answer. Status 0 means that there was none. */
  public record Reply(int status, String body) {}

  private Daemon() {}

  /** Prepares a daemon without starting it. The flags go to every verb. */
  public static Daemon of(
      String databaseUrl, String cacheUrl, String mappingsYaml, String... flags) {
    var daemon = new Daemon();
    daemon.mappings(mappingsYaml);
    daemon.flags.addAll(List.of(flags));
    daemon.byDefault("--database", databaseUrl);
    daemon.byDefault("--cache", cacheUrl);
    daemon.byDefault("--mappings", MAPPINGS);
    daemon.byDefault("--http", daemon.address());
    return daemon;
  }

  /** The launcher under test. */
  public static Path launcher() {
    String chosen = System.getProperty("unstale.launcher");
    Path launcher =
        chosen == null
            ? Checkout.resolve("daemon/target/unstale/bin/unstale")
            : Path.of(chosen).toAbsolutePath();
    if (!Files.isExecutable(launcher)) {
      throw new IllegalStateException("there is no " + launcher + "; run mvn -DskipTests package");
    }
    return launcher;
  }

  public Daemon env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Path folder() {
    return folder.path();
  }

  /** The host and port of its HTTP server. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  /** Replaces the mapping file in one step, so that a reload never sees half of it. */
  public void mappings(String yaml) {
    Path draft = folder.write(".draft", yaml);
    Attempt.run(() -> Files.move(draft, folder().resolve(MAPPINGS), ATOMIC_MOVE));
  }

  /** Runs a verb to its end. */
  public Result verb(String... words) {
    try (var output = Scratch.create("verb")) {
      Path errors = output.path().resolve("err");
      ProcessBuilder command = command(List.of(words)).redirectError(errors.toFile());
      try (Child verb = Child.start(command, output.path().resolve("out"))) {
        return new Result(verb.awaitExit(Wait.PATIENCE), verb.log(), Child.read(errors));
      }
    }
  }

  /** Runs {@code setup --apply}, which must succeed. */
  public Daemon setup() {
    Result result = verb("setup", "--apply");
    if (result.exitCode != 0) {
      throw new IllegalStateException(
          "setup exited with " + result.exitCode + ":\n" + result.out + result.err);
    }
    return this;
  }

  /** Starts a verb in the background: {@code run}, unless the words begin with another. */
  public Daemon launch(String... words) {
    if (isAlive()) {
      throw new IllegalStateException("the daemon is running already");
    }
    List<String> line = new ArrayList<>(List.of(words));
    if (line.isEmpty() || line.get(0).startsWith("-")) {
      line.add(0, "run");
    }
    child = Child.start(command(line), logFile());
    return this;
  }

  /** Launches {@code run}, with any further flags, and waits until it is ready. */
  public Daemon start(String... words) {
    return launch(words).awaitReady();
  }

  public Daemon awaitReady() {
    try {
      child().awaitServing("the daemon", () -> get("/readyz").status == 200);
    } catch (IllegalStateException e) {
      throw new IllegalStateException(e.getMessage() + "\n/readyz: " + get("/readyz"), e);
    }
    return this;
  }

  /** Sends SIGTERM and returns the exit code. */
  public int stop() {
    child().signal("TERM");
    return awaitExit();
  }

  public int awaitExit() {
    return child().awaitExit(Wait.PATIENCE);
  }

  public void kill() {
    Child running = child;
    if (running != null) {
      running.close();
    }
  }

  public void pause() {
    child().signal("STOP");
  }

  public void resume() {
    child().signal("CONT");
  }

  public boolean isAlive() {
    Child running = child;
    return running != null && running.isAlive();
  }

  public long pid() {
    return child().pid();
  }

  public Reply get(String path) {
    try {
      var http =
          (HttpURLConnection)
              new URL("http://" + address() + path).openConnection(java.net.Proxy.NO_PROXY);
      http.setConnectTimeout(2_000);
      http.setReadTimeout(30_000);
      // A kept connection may belong to a process that has been killed since.
      http.setRequestProperty("Connection", "close");
      http.setRequestProperty("Accept", "*/*");
      int status = http.getResponseCode();
      try (InputStream body = status < 400 ? http.getInputStream() : http.getErrorStream()) {
        return new Reply(status, body == null ? "" : new String(body.readAllBytes(), UTF_8));
      }
    } catch (IOException e) {
      return new Reply(0, e.toString());
    }
  }

  /** The sum of the samples whose line begins so, 0 if there is none. */
  public double metric(String nameAndLabelsPrefix) {
    return get("/metrics")
        .body
        .lines()
        .filter(line -> line.startsWith(nameAndLabelsPrefix))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  /** The output and the errors of every launch so far. */
  public String log() {
    return Child.read(logFile());
  }

  @Override
  public void close() {
    kill();
    folder.close();
  }

  private void byDefault(String flag, String value) {
    if (!flags.contains(flag)) {
      flags.addAll(List.of(flag, value));
    }
  }

  private ProcessBuilder command(List<String> words) {
    var builder = new ProcessBuilder(launcher().toString()).directory(folder().toFile());
    builder.command().addAll(words);
    builder.command().addAll(flags);
    builder.environment().keySet().removeIf(name -> name.startsWith("UNSTALE_"));
    builder.environment().putAll(environment);
    return builder;
  }

  private Path logFile() {
    return folder().resolve("daemon.log");
  }

  private Child child() {
    Child launched = child;
    if (launched == null) {
      throw new IllegalStateException("the daemon has not been launched");
    }
    return launched;
  }
}
