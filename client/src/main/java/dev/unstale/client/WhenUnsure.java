package dev.unstale.client;

/**
 * What a read does while nothing vouches for the cache: the daemon's freshness mark has lapsed, or
 * an entry's stamps cannot be read. There is no default, because only you know which is worse.
 *
 * @param serves whether it returns what is cached, though that may be stale
 * @param maxConcurrentLoads how many loads may run at once without the cache's protection. That
 *     goes for a cache that is down too.
 */
public record WhenUnsure(boolean serves, int maxConcurrentLoads) {
  public WhenUnsure {
    if (maxConcurrentLoads < 1) {
      throw new IllegalArgumentException("maxConcurrentLoads must be at least 1");
    }
  }

  public static WhenUnsure serveWhatMayBeStale(int maxConcurrentLoads) {
    return new WhenUnsure(true, maxConcurrentLoads);
  }

  public static WhenUnsure loadFromDatabase(int maxConcurrentLoads) {
    return new WhenUnsure(false, maxConcurrentLoads);
  }
}
