package dev.unstale.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The reading half of the protocol, for one family: what the cache has, and what that is worth. */
final class Reads<V> {
  private final Parts parts;
  private final Codec<V> codec;
  private final Policy policy;
  private final Fetches fetches;
  private final Counts counts;

  /** What to do about a key. */
  enum Verdict {
    SERVE,
    SERVE_AND_RELOAD,
    /** Someone else is loading it. */
    WAIT,
    /** One of its counters is missing. */
    SEED,
    LOAD,
    /** The cache has failed, or nothing vouches for it. */
    BYPASS
  }

  record Found<V>(Verdict verdict, Reading reading, @Nullable V value) {}

  Reads(Parts parts, Codec<V> codec, Policy policy, boolean valuesHaveTags, Counts counts) {
    this.parts = parts;
    this.codec = codec;
    this.policy = policy;
    this.fetches = new Fetches(parts.store().epochKey(), valuesHaveTags, policy.horizon());
    this.counts = counts;
  }

  /** The value in this process, if it is there and still good. */
  NearCache.@Nullable Held<V> inProcess(Key key) {
    NearCache near = parts.near();
    NearCache.Held<V> held = near == null ? null : near.get(this, key);
    if (held == null || isDue(held.freshUntil(), held.loadMillis()) || !parts.mark().allows()) {
      return null;
    }
    counts.inProcessHits.increment();
    return held;
  }

  /** One finding for each key, in their order. */
  List<Found<V>> read(List<Key> keys) {
    NearCache near = parts.near();
    long before = near == null ? 0 : near.now();
    Optional<List<Reading>> readings = fetch(keys);
    if (readings.isEmpty()) {
      return Collections.nCopies(keys.size(), new Found<>(Verdict.BYPASS, Reading.UNNAMED, null));
    }
    List<Found<V>> found = new ArrayList<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      Found<V> one = judge(keys.get(i), readings.get().get(i));
      if (near != null
          && one.verdict() == Verdict.SERVE
          && one.reading().state() == Reading.State.VALID) {
        near.put(this, keys.get(i), one.reading(), one.value(), before);
      }
      found.add(one);
    }
    return found;
  }

  /**
   * In a cluster the stamps are a second step, and their server can fail when the entry's does not.
   */
  private Optional<List<Reading>> fetch(List<Key> keys) {
    Optional<List<Reading>> unchecked = Optional.empty();
    try {
      unchecked = parts.mark().vouchFor(trip -> fetches.entries(trip, keys));
      List<Reading> readings = unchecked.orElse(List.of());
      for (Reading reading : readings) {
        if (reading.state() == Reading.State.UNCHECKED) {
          return Optional.of(parts.store().call(trip -> fetches.stamps(trip, readings)));
        }
      }
      return unchecked;
    } catch (Unavailable e) {
      counts.failed();
      return parts.whenUnsure().serves() ? unchecked : Optional.empty();
    }
  }

  private Found<V> judge(Key key, Reading reading) {
    Entry entry = reading.entry();
    if (reading.name() == null) {
      return new Found<>(Verdict.SEED, reading, null);
    }
    if (entry != null && entry.isLease()) {
      return new Found<>(Verdict.WAIT, reading, null);
    }
    if (entry == null
        || !entry.isAnswer()
        || reading.state() == Reading.State.PURGED
        || !entry.tags().containsAll(key.tags())) {
      return new Found<>(Verdict.LOAD, reading, null);
    }
    boolean stamped = reading.state() == Reading.State.STAMPED;
    if ((stamped && !policy.servesInvalidated())
        || parts.clock().millis() >= entry.freshUntil() + policy.staleFor().toMillis()) {
      return new Found<>(Verdict.LOAD, reading, null);
    }
    try {
      boolean reload = stamped || isDue(entry.freshUntil(), entry.loadMillis());
      return new Found<>(
          reload ? Verdict.SERVE_AND_RELOAD : Verdict.SERVE,
          reading,
          entry.value(codec, policy.maxBytes()));
    } catch (IOException | RuntimeException e) {
      counts.failed("decoding an entry", e);
      return new Found<>(Verdict.LOAD, reading, null);
    }
  }

  /**
   * Past its TTL, or chosen by XFetch: the nearer the end and the slower the load, the likelier.
   */
  private boolean isDue(long freshUntil, long loadMillis) {
    long left = freshUntil - parts.clock().millis();
    return left <= 0
        || (policy.earlyRefresh() > 0
            && (double) Math.max(1, loadMillis)
                    * policy.earlyRefresh()
                    * ThreadLocalRandom.current().nextExponential()
                >= (double) left);
  }
}
