package dev.unstale.client;

import io.lettuce.core.RedisURI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a {@link Watch} on the primaries, and replaces it when it fails or they change. One thread
 * of its own does that. It also pings, because a connection that has gone silent reports nothing
 * either.
 */
final class Tracker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Tracker.class);
  private static final long PING_MILLIS = 500;

  private final Store store;
  private final List<String> prefixes;
  private final Watch.Listener listener;
  private final ScheduledExecutorService pinger =
      Executors.newSingleThreadScheduledExecutor(Threads.named("unstale-tracking"));
  private volatile @Nullable Watch watch;
  private boolean failing;

  Tracker(Store store, List<String> prefixes, Watch.Listener listener) {
    this.store = store;
    this.prefixes = prefixes;
    this.listener = listener;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
  void start() {
    check();
    pinger.scheduleWithFixedDelay(this::check, PING_MILLIS, PING_MILLIS, TimeUnit.MILLISECONDS);
  }

  boolean isListening() {
    Watch current = watch;
    return current != null && current.covers(store.link());
  }

  /** Returns once every change made before now has been reported, or else everything is dropped. */
  void catchUp() {
    Watch current = watch;
    if (current != null) {
      current.ping();
    }
  }

  private void check() {
    Link link = store.link();
    Map<String, RedisURI> primaries = link == null ? Map.of() : store.servers().primaries();
    Watch old = watch;
    if (old != null && old.ping() && old.covers(link) && old.servers().equals(primaries.keySet())) {
      return;
    }
    watch = null;
    if (old != null) {
      old.close();
    }
    if (link != null) {
      open(link, primaries);
    }
  }

  private void open(Link link, Map<String, RedisURI> primaries) {
    Watch next = new Watch(link, listener);
    try {
      primaries.forEach(
          (name, server) -> next.add(name, store.servers().connect(server), prefixes));
      listener.anythingMayHaveChanged();
      next.ping();
      watch = next;
      failing = false;
    } catch (RuntimeException e) {
      next.close();
      if (!failing && !pinger.isShutdown()) {
        LOG.warn(
            "the in-process tier is off until CLIENT TRACKING works on every primary: {}",
            e.toString());
      }
      failing = true;
    }
  }

  @Override
  public void close() {
    pinger.shutdownNow();
  }
}
