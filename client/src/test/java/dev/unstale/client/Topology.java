package dev.unstale.client;

import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.ValkeyCluster;
import dev.unstale.testkit.ValkeySentinel;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kinds of cache. Each is started once, and ends with the JVM. */
enum Topology {
  STANDALONE,
  SENTINEL,
  CLUSTER;

  private static final Map<Topology, Running> SHARED = new ConcurrentHashMap<>();

  record Running(String url, RedisClusterCommands<String, String> redis) {}

  Running shared() {
    return SHARED.computeIfAbsent(this, Topology::start);
  }

  private Running start() {
    return switch (this) {
      case STANDALONE -> {
        Valkey server = Valkey.start();
        yield new Running(server.url(), server.redis());
      }
      case SENTINEL -> {
        ValkeySentinel group = ValkeySentinel.start();
        yield new Running(group.url(), group.primary().redis());
      }
      case CLUSTER -> {
        ValkeyCluster cluster = ValkeyCluster.start(3, 0);
        yield new Running(cluster.url(), cluster.redis());
      }
    };
  }
}
