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

  String info(String section, String field) {
    return field(connection.sync().info(section), field);
  }

  /** A field of {@code INFO}, or nothing where a managed service leaves it out. */
  static String field(String info, String name) {
    String label = "\n" + name + ":";
    int start = info.indexOf(label);
    return start < 0 ? "" : info.substring(start + label.length()).lines().findFirst().orElse("");
  }
}
