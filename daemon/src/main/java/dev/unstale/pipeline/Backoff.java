package dev.unstale.pipeline;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Spaces out the sweeps of a rule whose cause keeps recurring, so that they cannot keep the cache
 * empty. It outlives sessions, since a failing session can be that cause. Times are nanoTime.
 */
final class Backoff {
  private static final long FIRST = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST = TimeUnit.SECONDS.toNanos(60);
  private static final long FORGIVEN_AFTER = TimeUnit.SECONDS.toNanos(10);

  private final Map<String, Pause> pauses = new ConcurrentHashMap<>();

  private record Pause(long length, long end) {}

  /** The earliest start of the rule's next sweep. */
  long notBefore(String rule) {
    Pause pause = pauses.get(rule);
    return pause == null ? Long.MIN_VALUE : pause.end();
  }

  void swept(String rule, long start, long end) {
    Pause last = pauses.get(rule);
    boolean recurring = last != null && start - last.end() < FORGIVEN_AFTER;
    long length = last != null && recurring ? Math.min(LONGEST, 2 * last.length()) : FIRST;
    pauses.put(rule, new Pause(length, end + length));
  }
}
