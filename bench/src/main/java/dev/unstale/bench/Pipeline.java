package dev.unstale.bench;

import dev.unstale.testkit.SqlDatabase;
import java.util.Locale;
import java.util.function.Supplier;

/** The ways from the log to the cache that are compared. */
public enum Pipeline {
  /** Debezium Embedded with its defaults: JSON, and one UNLINK per event. */
  STOCK,
  /** Debezium Embedded with the best that settings alone can do. */
  TUNED,
  /** The two drivers and nothing else. */
  FLOOR,
  UNSTALE;

  /** Sets the database up for this pipeline, which reaches both servers through the given ports. */
  public Contender prepare(
      Engine engine, Rule rule, Supplier<SqlDatabase> database, int databasePort, int cachePort) {
    return this == UNSTALE
        ? DaemonContender.of(
            database.get().url().replace(":" + database.get().port(), ":" + databasePort),
            "redis://127.0.0.1:" + cachePort,
            rule.mappings())
        : new BaselineContender(this, engine, rule, database, databasePort, cachePort);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
