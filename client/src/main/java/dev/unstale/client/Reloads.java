package dev.unstale.client;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;

/** Reloads entries in the background while they go on being served. */
final class Reloads<V> {
  private final ExecutorService threads;
  private final Protocol<V> protocol;
  private final Set<Key> underWay = ConcurrentHashMap.newKeySet();

  Reloads(ExecutorService threads, Protocol<V> protocol) {
    this.threads = threads;
    this.protocol = protocol;
  }

  /** Does nothing if there is no room: a later read will ask again. */
  void start(Key key, Reading reading, BulkLoader<V, ?> loader) {
    if (underWay.add(key)) {
      try {
        threads.execute(() -> reload(key, reading, loader));
      } catch (RejectedExecutionException e) {
        underWay.remove(key);
      }
    }
  }

  private void reload(Key key, Reading reading, BulkLoader<V, ?> loader) {
    try {
      Optional<Claim> claim = protocol.claims().takeInPlace(key, reading);
      if (claim.isPresent()) {
        protocol.fills().store(List.of(claim.get()), loader.load(List.of(key)));
      }
    } catch (Unavailable e) {
      protocol.counts().failed();
    } catch (Exception e) {
      protocol.counts().failed("a reload in the background", e);
    } finally {
      underWay.remove(key);
    }
  }
}
