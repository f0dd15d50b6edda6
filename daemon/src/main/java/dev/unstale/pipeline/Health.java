package dev.unstale.pipeline;

/** Whether the cache is being kept fresh, and why not. */
public record Health(Role role, boolean ready, String reason) {
  static final Health READY = new Health(Role.ACTIVE, true, "ready");

  /** For a daemon that streams. */
  static Health not(String reason) {
    return new Health(Role.ACTIVE, false, reason);
  }
}
