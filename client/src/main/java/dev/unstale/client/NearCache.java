package dev.unstale.client;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decoded values in this process.
 *
 * <p>The servers report each key that changes. Every report takes the next number of one sequence
 * and leaves it in a slot for that key. A value remembers the number from before it was read, and
 * is good while the slots of its key, its counters and its stamps are no higher. So a report that
 * overtakes the read is not lost, and a stamp needs no list of its entries. Keys that share a slot
 * cost a miss.
 */
final class NearCache implements Watch.Listener, AutoCloseable {
  private static final int SLOTS = 1 << 18;

  private final Cache<Name, Held<?>> values;
  private final AtomicLongArray changedAt = new AtomicLongArray(SLOTS);
  private final AtomicLong sequence = new AtomicLong();
  private final List<String> prefixes;
  private final String epochKey;
  private final Tracker tracker;
  private volatile long emptiedAt;

  private record Name(Object family, Key key) {}

  /** A value, or "not found". */
  static final class Held<V> {
    private final @Nullable V value;
    private final long freshUntil;
    private final long loadMillis;
    private final long readAt;
    private final int[] slots;

    private Held(@Nullable V value, Entry entry, long readAt, int[] slots) {
      this.value = value;
      this.freshUntil = entry.freshUntil();
      this.loadMillis = entry.loadMillis();
      this.readAt = readAt;
      this.slots = slots;
    }

    @Nullable V value() {
      return value;
    }

    long freshUntil() {
      return freshUntil;
    }

    long loadMillis() {
      return loadMillis;
    }
  }

  NearCache(Store store, long maxEntries, List<String> given) {
    this.values = Caffeine.newBuilder().maximumSize(maxEntries).build();
    this.epochKey = store.epochKey();
    List<String> all =
        given.isEmpty()
            ? List.of("")
            : Stream.concat(given.stream(), Stream.of(epochKey)).distinct().toList();
    // The server refuses prefixes that overlap.
    this.prefixes =
        all.stream()
            .filter(
                one -> all.stream().noneMatch(other -> !other.equals(one) && one.startsWith(other)))
            .toList();
    this.tracker = new Tracker(store, prefixes, this);
    tracker.start();
  }

  /** Read this before the cache, and pass it to {@link #put}. */
  long now() {
    long number = sequence.get();
    return tracker.isListening() ? number : -1;
  }

  @SuppressWarnings("unchecked") // A family puts only its own type.
  <V> @Nullable Held<V> get(Reads<V> family, Key key) {
    Held<?> held = values.getIfPresent(new Name(family, key));
    if (held == null || !tracker.isListening() || held.readAt < emptiedAt) {
      return null;
    }
    for (int slot : held.slots) {
      if (changedAt.get(slot) > held.readAt) {
        return null;
      }
    }
    return (Held<V>) held;
  }

  <V> void put(Reads<V> family, Key key, Reading reading, @Nullable V value, long readAt) {
    Entry entry = requireNonNull(reading.entry());
    List<String> keys = new ArrayList<>(key.counters());
    keys.add(requireNonNull(reading.name()));
    keys.addAll(key.tagSets());
    keys.addAll(entry.tags());
    if (!entry.tags().isEmpty()) {
      keys.add(epochKey);
    }
    if (readAt >= 0
        && keys.stream().allMatch(name -> prefixes.stream().anyMatch(name::startsWith))) {
      values.put(
          new Name(family, key),
          new Held<>(value, entry, readAt, keys.stream().mapToInt(NearCache::slot).toArray()));
    }
  }

  private static int slot(String key) {
    return (key.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(SLOTS - 1);
  }

  @Override
  public void changed(String key) {
    changedAt.accumulateAndGet(slot(key), sequence.incrementAndGet(), Math::max);
  }

  @Override
  public synchronized void anythingMayHaveChanged() {
    emptiedAt = sequence.incrementAndGet();
    values.invalidateAll();
  }

  void catchUp() {
    tracker.catchUp();
  }

  @Override
  public void close() {
    tracker.close();
  }
}
