package dev.unstale.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the values of some keys: in the cache, by loading them, or by waiting for another load. */
final class Resolver<V> {
  private final Protocol<V> protocol;
  private final Counts counts;
  private final DirectLoads direct;
  private final Reloads<V> reloads;
  private final Handovers<V> handovers;
  private final Duration longestWait;

  Resolver(Protocol<V> protocol, Codec<V> codec, Policy policy, Parts parts) {
    this.protocol = protocol;
    this.counts = protocol.counts();
    this.direct = parts.direct();
    this.reloads = new Reloads<>(parts.reloaders(), protocol);
    this.handovers = new Handovers<>(codec);
    // Longer than a lease, so that the death of its holder leads to one new load and not to many.
    this.longestWait = policy.lease().multipliedBy(2);
  }

  /** Adds what it finds to {@code values}. */
  <E extends Exception> void resolve(List<Key> keys, BulkLoader<V, E> loader, Map<Key, V> values)
      throws E {
    Patience patience = new Patience(longestWait);
    Map<Key, Handovers.Ticket> tickets = new HashMap<>();
    List<Key> open = step(keys, loader, values, tickets);
    while (!open.isEmpty()) {
      if (patience.isOver() || Thread.currentThread().isInterrupted()) {
        bypass(open, loader, values);
        return;
      }
      open.forEach(key -> handovers.queue(key, tickets));
      long pause = patience.pause();
      List<Key> due = new ArrayList<>();
      List<Key> later = new ArrayList<>();
      for (Key key : open) {
        boolean turn = requireNonNull(tickets.get(key)).isTurnToLook(pause);
        if (handovers.collect(key, tickets, values)) {
          counts.hits.increment();
        } else {
          (turn ? due : later).add(key);
        }
      }
      later.addAll(due.isEmpty() ? due : step(due, loader, values, tickets));
      open = later;
    }
  }

  /**
   * Takes one look at the cache, and loads what it can claim. Returns the keys to look at again.
   */
  private <E extends Exception> List<Key> step(
      List<Key> keys,
      BulkLoader<V, E> loader,
      Map<Key, V> values,
      Map<Key, Handovers.Ticket> tickets)
      throws E {
    List<Reads.Found<V>> found = protocol.reads().read(keys);
    List<Key> open = new ArrayList<>();
    List<Key> unseeded = new ArrayList<>();
    Map<Key, Reading> misses = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Key key = keys.get(i);
      Reads.Found<V> one = found.get(i);
      Handovers.Ticket ticket = tickets.get(key);
      if (ticket != null) {
        ticket.saw(one.verdict() == Reads.Verdict.WAIT);
      }
      switch (one.verdict()) {
        case BYPASS -> {
          bypass(keys, loader, values);
          return List.of();
        }
        case SERVE -> serve(key, one, values);
        case SERVE_AND_RELOAD -> {
          reloads.start(key, one.reading(), loader);
          serve(key, one, values);
        }
        case LOAD -> misses.put(key, one.reading());
        case SEED -> unseeded.add(key);
        case WAIT -> open.add(key);
      }
    }
    if (misses.isEmpty() && unseeded.isEmpty()) {
      return open;
    }
    open.addAll(unseeded);
    open.addAll(misses.keySet());
    try {
      protocol.seeds().counters(unseeded);
      List<Claim> claims = protocol.claims().take(misses);
      open.removeAll(load(claims, loader, values));
      return open;
    } catch (Unavailable e) {
      counts.failed();
      bypass(open, loader, values);
      return List.of();
    }
  }

  private void serve(Key key, Reads.Found<V> found, Map<Key, V> values) {
    counts.hits.increment();
    if (found.value() != null) {
      values.put(key, found.value());
    }
  }

  /** Returns the keys that it loaded. */
  private <E extends Exception> Set<Key> load(
      List<Claim> claims, BulkLoader<V, E> loader, Map<Key, V> values) throws E {
    if (claims.isEmpty()) {
      return Set.of();
    }
    counts.misses.increment(claims.size());
    List<Key> keys = claims.stream().map(Claim::key).toList();
    Map<Key, V> loaded = null;
    try {
      loaded = handovers.load(keys, loader);
    } finally {
      if (loaded == null) {
        protocol.claims().release(claims);
      }
    }
    protocol.fills().store(claims, loaded);
    copy(keys, loaded, values);
    return Set.copyOf(keys);
  }

  private <E extends Exception> void bypass(
      List<Key> keys, BulkLoader<V, E> loader, Map<Key, V> values) throws E {
    counts.bypasses.increment(keys.size());
    copy(keys, direct.load(List.copyOf(keys), loader), values);
  }

  /** Only what was asked for, and no nulls. */
  private static <V> void copy(List<Key> keys, Map<Key, V> loaded, Map<Key, V> values) {
    keys.forEach(key -> values.compute(key, (same, none) -> loaded.get(key)));
  }
}
