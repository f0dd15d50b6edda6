package dev.unstale.bench;

import dev.unstale.bench.baseline.Baseline;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.SqlDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A baseline in a JVM of its own. */
final class BaselineContender implements Contender {
  private final Scratch folder = Scratch.create("baseline");
  private final ProcessBuilder command;
  private final Supplier<SqlDatabase> database;
  private final Dialect dialect;
  private volatile @Nullable Child child;

  BaselineContender(
      Pipeline pipeline,
      Engine engine,
      Rule rule,
      Supplier<SqlDatabase> database,
      int databasePort,
      int cachePort) {
    this.database = database;
    this.dialect = engine.dialect();
    dialect.prepareForBaseline(database.get());
    List<String> options = pipeline == Pipeline.STOCK ? List.of() : Jvm.FAST;
    command =
        Jvm.command(
                options,
                Baseline.class,
                pipeline.name(),
                rule.name(),
                databasePort,
                cachePort,
                engine.name())
            .directory(folder.path().toFile());
  }

  @Override
  public void launch() {
    child = Child.start(command, folder.path().resolve("log"));
  }

  @Override
  public boolean isReady() {
    return dialect.isStreaming(database.get());
  }

  @Override
  public boolean isAlive() {
    return child().isAlive();
  }

  @Override
  public long pid() {
    return child().pid();
  }

  @Override
  public void pause() {
    child().signal("STOP");
  }

  @Override
  public void resume() {
    child().signal("CONT");
  }

  @Override
  public int stop() {
    child().signal("TERM");
    return child().awaitExit(Duration.ofMinutes(1));
  }

  @Override
  public void kill() {
    child().close();
  }

  @Override
  public String log() {
    return child().log();
  }

  @Override
  public void close() {
    if (child != null) {
      kill();
    }
    folder.close();
  }

  private Child child() {
    return Objects.requireNonNull(child, "not launched");
  }
}
