package dev.unstale.cache;

import java.util.function.Function;

/** What the servers count of all their clients' reads. */
public record CacheStats(long hits, long misses, long evictions) {
  static CacheStats of(Shard shard) {
    String stats = shard.connection().sync().info("stats");
    Function<String, Long> number = name -> Long.valueOf("0" + Shard.field(stats, name));
    return new CacheStats(
        number.apply("keyspace_hits"),
        number.apply("keyspace_misses"),
        number.apply("evicted_keys"));
  }
}
