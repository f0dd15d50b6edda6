package dev.unstale.bench;

import picocli.CommandLine.Option;

/** The choice of a database, for the benchmarks that run on each. */
public final class EngineOption {
  @Option(names = "--database", description = "One of: ${COMPLETION-CANDIDATES}.")
  Engine engine = Engine.POSTGRESQL;

  public Engine engine() {
    return engine;
  }
}
