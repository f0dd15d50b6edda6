package dev.unstale.cache;

import io.lettuce.core.api.StatefulRedisConnection;
import java.util.Map;
import java.util.stream.Collectors;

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
    return info(section).getOrDefault(field, "");
  }

  Map<String, String> info(String section) {
    return connection
        .sync()
        .info(section)
        .lines()
        .map(line -> line.split(":", 2))
        .filter(pair -> pair.length == 2)
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, later) -> first));
  }
}
