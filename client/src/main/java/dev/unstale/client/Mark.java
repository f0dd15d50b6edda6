package dev.unstale.client;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The daemon's freshness mark. Its remaining life is asked for along with a read, about ten times a
 * second, and counted down here in between.
 */
final class Mark {
  private static final Logger LOG = LoggerFactory.getLogger(Mark.class);
  private static final long ASK_EVERY = TimeUnit.MILLISECONDS.toNanos(100);

  private final Store store;
  private final String name;
  private final byte[] key;
  private final boolean heeded;
  private final AtomicBoolean lapsed = new AtomicBoolean();
  private volatile Known known = new Known(null, 0, 0);

  private record Known(@Nullable Link link, long askAgainAt, long lapsesAt) {}

  Mark(Store store, WhenUnsure whenUnsure) {
    this.store = store;
    this.name = store.ownKey("fresh");
    this.key = Script.bytes(name);
    this.heeded = !whenUnsure.serves();
  }

  /**
   * Makes a call, with the question beside it if that is due. Empty if the mark forbids its use.
   */
  <T> Optional<T> vouchFor(Store.Call<T> read) throws Unavailable {
    if (!heeded) {
      return Optional.of(store.call(read));
    }
    long now = System.nanoTime();
    return store.call(
        trip -> {
          Known last = known;
          if (trip.link().equals(last.link()) && now - last.askAgainAt() < 0) {
            return now - last.lapsesAt() < 0
                ? read.send(trip).thenApply(Optional::of)
                : CompletableFuture.completedFuture(Optional.empty());
          }
          return trip.send(key, server -> server.pttl(key))
              .thenCombine(
                  read.send(trip),
                  (millis, result) ->
                      learn(trip.link(), now, millis) ? Optional.of(result) : Optional.empty());
        });
  }

  private boolean learn(Link link, long askedAt, long millis) {
    long left = TimeUnit.MILLISECONDS.toNanos(Math.max(0, millis));
    boolean holds = left > 0;
    known =
        new Known(link, askedAt + (holds ? Math.min(left, ASK_EVERY) : ASK_EVERY), askedAt + left);
    if (lapsed.compareAndSet(holds, !holds)) {
      if (holds) {
        LOG.info("the daemon vouches for the cache again");
      } else {
        LOG.warn("no daemon renews {}, so every read goes to the database", name);
      }
    }
    return holds;
  }

  /** Whether what is held in this process may be served, without asking. */
  boolean allows() {
    Known last = known;
    return !heeded
        || (last.link() != null
            && last.link().equals(store.link())
            && System.nanoTime() - last.lapsesAt() < 0);
  }
}
