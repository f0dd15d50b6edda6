package dev.unstale.bench.baseline;

import dev.unstale.bench.Rule;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Gathers rows' keys and sends them as one UNLINK, with an INCR per counter. For one thread. */
final class Batch {
  private final Rule rule;
  private final RedisClusterAsyncCommands<String, String> redis;
  private final List<String> unlink = new ArrayList<>();
  private final Set<String> incr = new HashSet<>();

  Batch(Rule rule, int cachePort) {
    this.rule = rule;
    RedisURI address = RedisURI.create("127.0.0.1", cachePort);
    var server = RedisClient.create(address).connect();
    redis =
        server.sync().info("cluster").contains("cluster_enabled:1")
            ? RedisClusterClient.create(address).connect().async()
            : server.async();
  }

  Rule rule() {
    return rule;
  }

  void add(Object id, Object value) {
    rule.apply(id, value, unlink, incr);
  }

  int size() {
    return unlink.size();
  }

  /** Completes when the cache has answered. */
  CompletableFuture<?> send() {
    if (unlink.isEmpty()) {
      return CompletableFuture.completedFuture(0);
    }
    // Replies come in order, so the last one vouches for all.
    for (String counter : incr) {
      var unused = redis.incr(counter);
    }
    var reply = redis.unlink(unlink.toArray(String[]::new));
    incr.clear();
    unlink.clear();
    return reply.toCompletableFuture();
  }
}
