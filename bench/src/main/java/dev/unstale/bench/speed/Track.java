package dev.unstale.bench.speed;

import dev.unstale.bench.Products;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Valkey;

/** Fresh servers for one contender, so that none inherits another's log or bloat. */
record Track(Postgres database, Valkey cache) implements AutoCloseable {
  static final int ROWS = 100_000;

  static Track open() {
    var database =
        Postgres.start(
            "track_commit_timestamp=on",
            "shared_buffers=256MB",
            // Neither maintenance nor a timeout may fall into one contender's run and not
            // another's.
            "autovacuum=off",
            "max_wal_size=16GB",
            "checkpoint_timeout=1h",
            "wal_sender_timeout=0");
    Products.create(database, ROWS);
    return new Track(database, Valkey.start());
  }

  @Override
  public void close() {
    cache.close();
    database.close();
  }
}
