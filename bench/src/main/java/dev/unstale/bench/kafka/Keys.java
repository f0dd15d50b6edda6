package dev.unstale.bench.kafka;

import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.ValkeyCluster;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.time.Duration;
import java.util.List;

/** The products' keys on one server, or on all the nodes of a cluster. */
record Keys(List<Valkey> nodes, RedisClusterCommands<String, String> client) {
  private static final int AT_ONCE = 100_000;

  /** A node refuses the keys that are another's. */
  private static final String FILL =
      "for id = tonumber(ARGV[1]), tonumber(ARGV[2]) do redis.pcall('SET', 'product:' .. id, 'old') end";

  static Keys on(Valkey server) {
    return new Keys(List.of(server), server.redis());
  }

  static Keys on(ValkeyCluster cluster) {
    return new Keys(cluster.masters(), cluster.redis());
  }

  String url() {
    return nodes.get(0).url();
  }

  /** Caches the products from 1 up. */
  void fill(int products) {
    long before = size();
    for (int first = 1; first <= products; first += AT_ONCE) {
      String[] range = {
        String.valueOf(first), String.valueOf(Math.min(products, first + AT_ONCE - 1))
      };
      nodes.forEach(node -> node.redis().eval(FILL, ScriptOutputType.VALUE, new String[0], range));
    }
    if (size() - before < products * 0.999) {
      throw new IllegalStateException("the cache was not filled");
    }
  }

  /** With the daemon's own few. */
  long size() {
    return nodes.stream().mapToLong(node -> node.redis().dbsize()).sum();
  }

  long products() {
    return nodes.stream().mapToLong(node -> node.redis().keys("product:*").size()).sum();
  }

  Duration cpu() {
    double seconds =
        nodes.stream()
            .flatMap(node -> node.redis().info("cpu").lines())
            .filter(line -> line.matches("used_cpu_(sys|user):.*"))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(':') + 1)))
            .sum();
    return Duration.ofNanos((long) (seconds * 1e9));
  }
}
