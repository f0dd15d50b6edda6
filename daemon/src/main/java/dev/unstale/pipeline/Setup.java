package dev.unstale.pipeline;

import dev.unstale.cache.Cache;
import dev.unstale.source.Database;
import java.time.Clock;
import java.util.List;

/**
 * What a daemon works with.
 *
 * @param assumeFresh whether the very first start may skip its sweep
 */
public record Setup(
    Database database,
    List<Database> replicas,
    Cache cache,
    Limits limits,
    boolean assumeFresh,
    Clock clock) {
  public Setup {
    replicas = List.copyOf(replicas);
  }
}
