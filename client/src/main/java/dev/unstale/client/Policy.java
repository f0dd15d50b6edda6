package dev.unstale.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * How long a family's entries live, and how they are renewed.
 *
 * @param ttl an entry's longest life. Each gets up to a tenth less, so that they do not expire
 *     together.
 * @param notFoundTtl the same for "not found"
 * @param lease how long one load keeps others waiting. A load that takes longer is not stored.
 * @param staleFor how long after its TTL an entry is still served, while it is reloaded in the
 *     background
 * @param earlyRefresh XFetch's beta: above 0, a read may start that reload before the TTL has run
 *     out
 * @param servesInvalidated whether an entry that a tag has invalidated is served like that too
 * @param maxBytes a value that is larger, before compression, is returned but not stored
 */
public record Policy(
    Duration ttl,
    Duration notFoundTtl,
    Duration lease,
    Duration staleFor,
    double earlyRefresh,
    boolean servesInvalidated,
    int maxBytes) {
  private static final Duration LONGEST_NOT_FOUND = Duration.ofMinutes(1);
  private static final Duration SHORTEST = Duration.ofMillis(1);

  public Policy {
    if (Stream.of(ttl, notFoundTtl, lease).anyMatch(time -> time.compareTo(SHORTEST) < 0)) {
      throw new IllegalArgumentException("a TTL and a lease must each last 1 ms or more");
    }
    if (staleFor.isNegative() || !(earlyRefresh >= 0) || maxBytes < 1) {
      throw new IllegalArgumentException(
          "staleFor and earlyRefresh must not be negative, and maxBytes must be positive");
    }
  }

  /**
   * "Not found" lives for a tenth as long, and a minute at most. A lease lasts 10 s. Values may
   * have 8 MB.
   */
  public static Policy ttl(Duration ttl) {
    Duration notFound =
        Collections.max(
            List.of(SHORTEST, Collections.min(List.of(ttl.dividedBy(10), LONGEST_NOT_FOUND))));
    return new Policy(ttl, notFound, Duration.ofSeconds(10), Duration.ZERO, 0, false, 8 << 20);
  }

  public Policy withNotFoundTtl(Duration time) {
    return new Policy(ttl, time, lease, staleFor, earlyRefresh, servesInvalidated, maxBytes);
  }

  public Policy withLease(Duration time) {
    return new Policy(ttl, notFoundTtl, time, staleFor, earlyRefresh, servesInvalidated, maxBytes);
  }

  public Policy withStaleWhileRevalidate(Duration time) {
    return new Policy(ttl, notFoundTtl, lease, time, earlyRefresh, servesInvalidated, maxBytes);
  }

  /** A beta of 1 suits most uses; more refreshes earlier. */
  public Policy withEarlyRefresh(double beta) {
    return new Policy(ttl, notFoundTtl, lease, staleFor, beta, servesInvalidated, maxBytes);
  }

  public Policy withInvalidatedServedWhileReloading() {
    return new Policy(ttl, notFoundTtl, lease, staleFor, earlyRefresh, true, maxBytes);
  }

  public Policy withMaxBytes(int bytes) {
    return new Policy(ttl, notFoundTtl, lease, staleFor, earlyRefresh, servesInvalidated, bytes);
  }

  /** How long an entry whose load begins now may be in the cache. */
  Duration horizon() {
    return lease.plus(Collections.max(List.of(ttl, notFoundTtl))).plus(staleFor);
  }
}
