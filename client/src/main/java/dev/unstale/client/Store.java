package dev.unstale.client;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cache, behind a deadline and a circuit breaker for each server. A connection that fails is
 * replaced on a thread of its own, so that no reader waits for that.
 */
final class Store implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Store.class);
  private static final long RETRY_MILLIS = 500;

  /** What a primary answers once it has become a replica. */
  private static final Set<String> DEPOSED = Set.of("READONLY", "MASTERDOWN");

  private final Servers servers;
  private final Map<String, Breaker> breakers = new ConcurrentHashMap<>();
  private final Set<String> refusalsLogged = ConcurrentHashMap.newKeySet();
  private final long timeoutNanos;
  private final String name;
  private final ScheduledExecutorService keeper =
      Executors.newSingleThreadScheduledExecutor(Threads.named("unstale-connection"));
  private volatile @Nullable Link link;
  private volatile boolean suspect;
  private boolean unreachable;

  /** Sends commands, and gives their result. */
  interface Call<T> {
    CompletableFuture<T> send(Trip trip);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
  Store(Servers servers, Duration timeout, String name) {
    this.servers = servers;
    this.timeoutNanos = timeout.toNanos();
    this.name = name;
    keepConnected();
    keeper.scheduleWithFixedDelay(
        this::keepConnected, RETRY_MILLIS, RETRY_MILLIS, TimeUnit.MILLISECONDS);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
  private void keepConnected() {
    Link old = link;
    if (old != null && old.isOpen() && !suspect) {
      return;
    }
    try {
      link = servers.connect();
      suspect = false;
      if (old != null) {
        // Its other shards may be well, and have replies under way.
        keeper.schedule(old::close, timeoutNanos, TimeUnit.NANOSECONDS);
      }
      if (unreachable) {
        LOG.info("the cache can be reached again");
      }
      unreachable = false;
    } catch (RuntimeException e) {
      if (!unreachable && !keeper.isShutdown()) {
        LOG.warn(
            "the cache cannot be reached, so reads go to the database: {}",
            String.valueOf(e.getCause() == null ? e : e.getCause()));
      }
      unreachable = true;
    }
  }

  <T> T call(Call<T> call) throws Unavailable {
    Link current = link;
    if (current == null) {
      throw new Unavailable();
    }
    Trip trip =
        new Trip(current, server -> breakers.computeIfAbsent(server, absent -> new Breaker()));
    try {
      return trip.await(call.send(trip), timeoutNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException | RedisException e) {
      String refusal = Trip.refusalIn(e);
      if (trip.failed() || (refusal != null && DEPOSED.contains(refusal))) {
        suspect = true;
      }
      if (refusal != null && refusalsLogged.add(refusal)) {
        LOG.warn("the cache refused a command with {}; such reads go to the database", refusal);
      }
    }
    throw new Unavailable();
  }

  /** The results of some commands, all sent at once. */
  <A, T> List<T> callEach(List<A> items, BiFunction<Trip, A, CompletableFuture<T>> send)
      throws Unavailable {
    return items.isEmpty()
        ? List.of()
        : call(trip -> Trip.all(items.stream().map(item -> send.apply(trip, item)).toList()));
  }

  /** Sends commands even past an open breaker, and does not wait. They may never arrive. */
  <A> void postEach(List<A> items, BiConsumer<Trip, A> send) {
    Link current = link;
    if (current != null && current.isOpen()) {
      Trip trip = new Trip(current, server -> new Breaker());
      items.forEach(item -> send.accept(trip, item));
    }
  }

  /** The connection of the moment. */
  @Nullable Link link() {
    return link;
  }

  Servers servers() {
    return servers;
  }

  /** One of the daemon's own keys. */
  String ownKey(String suffix) {
    return "unstale:" + name + ":" + suffix;
  }

  String epochKey() {
    return ownKey("epoch");
  }

  @Override
  public void close() {
    keeper.shutdownNow();
    link = null;
    servers.close();
  }
}
