package dev.unstale.bench.baseline;

import dev.unstale.bench.Engine;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Rule;

/** Runs one baseline until it fails: PIPELINE RULE DATABASE_PORT CACHE_PORT ENGINE. */
public final class Baseline {
  /** Names the slot and the publication. */
  public static final String NAME = "baseline";

  private Baseline() {}

  public static void main(String[] arguments) {
    // Otherwise the libraries' threads would keep a failed baseline alive.
    Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> exit(failure));
    Rule rule = Rule.valueOf(arguments[1]);
    int databasePort = Integer.parseInt(arguments[2]);
    var batch = new Batch(rule, Integer.parseInt(arguments[3]));
    Engine engine = Engine.valueOf(arguments[4]);
    switch (Pipeline.valueOf(arguments[0])) {
      case STOCK -> Stock.run(engine, rule, databasePort, batch);
      case TUNED -> Tuned.run(engine, rule, databasePort, batch);
      case FLOOR -> {
        if (engine == Engine.POSTGRESQL) {
          Floor.run(databasePort, batch);
        } else {
          BinlogFloor.run(databasePort, batch);
        }
      }
      case UNSTALE -> throw new IllegalArgumentException("the daemon is not a baseline");
    }
  }

  static void exit(Object cause) {
    System.err.println("Stopped: " + cause);
    Runtime.getRuntime().halt(1);
  }
}
