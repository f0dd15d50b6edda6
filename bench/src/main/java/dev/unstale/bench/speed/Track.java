package dev.unstale.bench.speed;

import dev.unstale.bench.Dialect;
import dev.unstale.bench.Engine;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.ValkeyCluster;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import org.jspecify.annotations.Nullable;

/**
 * Fresh servers for one contender, so that none inherits another's log or bloat.
 *
 * @param rows how many products there are
 * @param cluster null if the cache is one server
 */
record Track(
    Dialect dialect, SqlDatabase database, int rows, Valkey cache, @Nullable ValkeyCluster cluster)
    implements AutoCloseable {
  static final int ROWS = 100_000;

  static Track open(Engine engine) {
    return open(engine, ROWS, false);
  }

  static Track open(Engine engine, int rows, boolean clustered) {
    Dialect dialect = engine.dialect();
    SqlDatabase database = dialect.startForSpeed();
    dialect.createProducts(database, rows);
    ValkeyCluster cluster = clustered ? ValkeyCluster.start(3, 0) : null;
    return new Track(
        dialect,
        database,
        rows,
        cluster == null ? Valkey.start() : cluster.masters().get(0),
        cluster);
  }

  RedisClusterCommands<String, String> redis() {
    return cluster == null ? cache.redis() : cluster.redis();
  }

  @Override
  public void close() {
    if (cluster == null) {
      cache.close();
    } else {
      cluster.close();
    }
    database.close();
  }
}
