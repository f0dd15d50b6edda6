package dev.unstale.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a daemon knows of one key.
 *
 * @param invalidations the last ones, the newest first
 * @param historySince the daemon remembers every invalidation after this time
 */
public record Why(
    String role,
    boolean ready,
    String reason,
    List<Match> rules,
    List<Invalidation> invalidations,
    String historySince) {
  /**
   * A rule that can produce the key.
   *
   * @param lastSweep null if this daemon has not swept it
   */
  public record Match(
      String name,
      String table,
      String place,
      List<String> actions,
      String state,
      @Nullable String lastSweep) {}

  /** A first pass that the cache has acknowledged. */
  public record Invalidation(
      String at, String action, String rule, String table, String operation, String position) {}
}
