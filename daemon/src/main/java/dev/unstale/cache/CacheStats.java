package dev.unstale.cache;

import java.util.Map;
import java.util.function.Function;

/** What the servers count of all their clients' reads. */
public record CacheStats(long hits, long misses, long evictions) {
  static CacheStats of(Shard shard) {
    Map<String, String> stats = shard.info("stats");
    Function<String, Long> number = field -> Long.valueOf(stats.getOrDefault(field, "0"));
    return new CacheStats(
        number.apply("keyspace_hits"),
        number.apply("keyspace_misses"),
        number.apply("evicted_keys"));
  }
}
