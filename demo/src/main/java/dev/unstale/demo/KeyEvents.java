package dev.unstale.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.unstale.testkit.Valkey;
import io.lettuce.core.RedisClient;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** What the cache reports of the shop's keys. Lettuce's thread adds events and one thread takes. */
final class KeyEvents extends RedisPubSubAdapter<String, String> implements AutoCloseable {
  private static final String CHANNEL = "__keyspace@0__:";

  private final BlockingQueue<Event> events = new ArrayBlockingQueue<>(10_000);
  private final RedisClient client;

  /** A key was removed, or a counter was written. */
  record Event(String key, boolean removed, Instant heardAt) {}

  KeyEvents(Valkey cache) {
    cache.redis().configSet("notify-keyspace-events", "Kg$");
    client = RedisClient.create(cache.url());
    var subscriber = client.connectPubSub();
    subscriber.addListener(this);
    subscriber.sync().psubscribe(CHANNEL + "product:*", CHANNEL + "category:*", CHANNEL + "gen:*");
  }

  @Override
  public void message(String pattern, String channel, String command) {
    String key = channel.substring(CHANNEL.length());
    if ((command.equals("del") || key.startsWith("gen:")) && !Traffic.uses(key)) {
      // A flood that the screen cannot keep up with is dropped.
      var unused = events.offer(new Event(key, command.equals("del"), Instant.now()));
    }
  }

  /** Waits, and takes all that has come. */
  List<Event> drain(Duration wait) throws InterruptedException {
    Thread.sleep(wait.toMillis());
    List<Event> heard = new ArrayList<>();
    events.drainTo(heard);
    return heard;
  }

  private Optional<Event> next(Duration limit) throws InterruptedException {
    return Optional.ofNullable(events.poll(limit.toMillis(), MILLISECONDS));
  }

  /** Skips events up to the removal of a key, and returns when that was heard of. */
  Instant awaitRemoval(String key) throws InterruptedException {
    while (true) {
      Event event =
          next(Duration.ofSeconds(30))
              .orElseThrow(() -> new IllegalStateException(key + " was not removed"));
      if (event.removed && event.key.equals(key)) {
        return event.heardAt;
      }
    }
  }

  /** Skips events until there has been none for a while. */
  void awaitQuiet(Duration quiet) throws InterruptedException {
    while (next(quiet).isPresent()) {
      events.clear();
    }
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
