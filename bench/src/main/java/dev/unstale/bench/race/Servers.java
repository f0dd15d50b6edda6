package dev.unstale.bench.race;

import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.ValkeyCluster;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;

/** One server, or a cluster of three. */
record Servers(String url, RedisClusterCommands<String, String> redis, Runnable closer)
    implements AutoCloseable {
  static Servers start(boolean clustered) {
    if (clustered) {
      ValkeyCluster cluster = ValkeyCluster.start(3, 0);
      return new Servers(cluster.url(), cluster.redis(), cluster::close);
    }
    Valkey server = Valkey.start();
    return new Servers(server.url(), server.redis(), server::close);
  }

  @Override
  public void close() {
    closer.run();
  }
}
