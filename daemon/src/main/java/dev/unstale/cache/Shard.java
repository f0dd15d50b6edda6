package dev.unstale.cache;

import io.lettuce.core.api.StatefulRedisConnection;

/** One primary, through a connection that follows no redirect, and a slot that it holds. */
record Shard(int slot, StatefulRedisConnection<byte[], byte[]> connection) {
  Shard {
    if (!connection.isOpen()) {
      throw new CacheException("the cache is unreachable: the connection closed", false);
    }
  }

  /** Differs after a restart and after a failover. */
  String runId() {
    return info("server", "run_id");
  }

  /** A field of {@code INFO}, or nothing where a managed service leaves it out. */
  String info(String section, String field) {
    String label = field + ":";
    return connection
        .sync()
        .info(section)
        .lines()
        .filter(line -> line.startsWith(label))
        .map(line -> line.substring(label.length()))
        .findFirst()
        .orElse("");
  }
}
