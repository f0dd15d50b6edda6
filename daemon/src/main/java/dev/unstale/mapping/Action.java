package dev.unstale.mapping;

import java.time.Duration;

/**
 * What a rule does to a key.
 *
 * @param ttl the expiry for a counter or a stamp; zero keeps the one that it has
 * @param repeatAfter how long after a change became visible its last pass may come, at the earliest
 */
public record Action(Kind kind, Duration ttl, Duration repeatAfter) {
  /** The actions, in the order in which a batch applies them. */
  public enum Kind {
    UNLINK,
    INCR,
    STAMP,
    PURGE,
    PUBLISH
  }
}
