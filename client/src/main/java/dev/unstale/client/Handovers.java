package dev.unstale.client;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Hands a load's result to the threads of this process that were waiting before it began. It is
 * fresh enough for them even if its fill is refused. Without this, a key that changes faster than
 * it loads would serve one waiting thread for each load.
 *
 * <p>A loader takes the key's ticket away before it starts, so whoever comes later gets the next
 * one.
 */
final class Handovers<V> {
  private final Codec<V> codec;

  /** A ticket goes when no thread holds it any more. */
  private final Cache<Key, Ticket> tickets =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  /** The result of the next load, once there is one. */
  static final class Ticket {
    /** Encoded, so that no two callers share an object. Null for "not found". */
    private byte @Nullable [] payload;

    private volatile boolean served;
    private volatile boolean spent;

    /** When one of its holders last went to look, while the key is known to be leased. Else 0. */
    private final AtomicLong lookedAt = new AtomicLong();

    /** While the key is leased, one waiter looks at the cache for all, once in each pause. */
    boolean isTurnToLook(long pauseNanos) {
      long last = lookedAt.get();
      long now = System.nanoTime();
      return last == 0 || (now - last >= pauseNanos && lookedAt.compareAndSet(last, now));
    }

    void saw(boolean leased) {
      lookedAt.set(leased ? System.nanoTime() : 0);
    }
  }

  Handovers(Codec<V> codec) {
    this.codec = codec;
  }

  /** Makes sure that a waiting thread holds a ticket that may yet be served. */
  void queue(Key key, Map<Key, Ticket> held) {
    held.compute(
        key,
        (same, ticket) ->
            ticket != null && (!ticket.spent || ticket.served)
                ? ticket
                : tickets.get(key, absent -> new Ticket()));
  }

  /** Returns whether the key's ticket has been served. Its value is then among the others. */
  boolean collect(Key key, Map<Key, Ticket> held, Map<Key, V> values) {
    Ticket ticket = held.get(key);
    if (ticket == null || !ticket.served) {
      return false;
    }
    try {
      if (ticket.payload != null) {
        values.put(key, codec.decode(ticket.payload, 0, ticket.payload.length));
      }
      return true;
    } catch (IOException | RuntimeException e) {
      held.remove(key);
      return false;
    }
  }

  /** Runs a load, and serves the tickets that were out before it. */
  <E extends Exception> Map<Key, V> load(List<Key> keys, BulkLoader<V, E> loader) throws E {
    Map<Key, Ticket> taken = new HashMap<>();
    for (Key key : keys) {
      Ticket ticket = tickets.asMap().remove(key);
      if (ticket != null) {
        taken.put(key, ticket);
      }
    }
    try {
      Map<Key, V> values = loader.load(keys);
      taken.forEach((key, ticket) -> serve(ticket, values.get(key)));
      return values;
    } finally {
      taken.values().forEach(ticket -> ticket.spent = true);
    }
  }

  private void serve(Ticket ticket, @Nullable V value) {
    try {
      ticket.payload = value == null ? null : codec.encode(value);
      ticket.served = true;
    } catch (IOException e) {
      // The fill fails in the same way, and tells the caller.
    }
  }
}
