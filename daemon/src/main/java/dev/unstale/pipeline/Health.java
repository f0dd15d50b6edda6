package dev.unstale.pipeline;

/** Whether the cache is being kept fresh, and why not. */
public record Health(boolean ready, String reason) {
  static final Health READY = new Health(true, "ready");

  static Health not(String reason) {
    return new Health(false, reason);
  }
}
