package dev.unstale.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the status page and the {@code status} verb show. It holds no key and no row's value.
 *
 * @param freshnessSeconds every commit older than this has been invalidated; null on a standby
 * @param warnings what needs attention although the daemon may be ready
 */
public record Status(
    About about,
    String role,
    boolean ready,
    String reason,
    List<String> warnings,
    @Nullable Double freshnessSeconds,
    long uptimeSeconds,
    Rates lastMinute,
    long retainedLogBytes,
    long sweepsOwed,
    double sweepProgress,
    List<RuleStatus> rules) {

  /** Which daemon this is. The addresses hold no password. */
  public record About(String name, String version, String database, String cache) {}

  /**
   * One rule, and its counts since the daemon started.
   *
   * @param state "exact", "sweep owed", "degraded" or "not running"
   * @param auditFreshRatio null until an audit has come to a verdict
   */
  public record RuleStatus(
      String name,
      String table,
      String place,
      String state,
      long keysSent,
      long keysRemoved,
      long sweeps,
      @Nullable Double auditFreshRatio) {}
}
