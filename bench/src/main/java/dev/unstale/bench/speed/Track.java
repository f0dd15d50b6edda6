package dev.unstale.bench.speed;

import dev.unstale.bench.Dialect;
import dev.unstale.bench.Engine;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;

/** Fresh servers for one contender, so that none inherits another's log or bloat. */
record Track(Dialect dialect, SqlDatabase database, Valkey cache) implements AutoCloseable {
  static final int ROWS = 100_000;

  static Track open(Engine engine) {
    Dialect dialect = engine.dialect();
    SqlDatabase database = dialect.startForSpeed();
    dialect.createProducts(database, ROWS);
    return new Track(dialect, database, Valkey.start());
  }

  @Override
  public void close() {
    cache.close();
    database.close();
  }
}
