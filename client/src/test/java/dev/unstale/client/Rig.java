package dev.unstale.client;

import dev.unstale.testkit.Wait;
import io.lettuce.core.SetArgs;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A client on an empty cache. The test plays the daemon, so that it decides each interleaving. */
final class Rig implements AutoCloseable {
  static final String MARK = "unstale:unstale:fresh";
  static final String EPOCH = "unstale:unstale:epoch";
  static final Policy HOUR = Policy.ttl(Duration.ofHours(1));

  final RedisClusterCommands<String, String> redis;
  final Unstale unstale;
  final Family<String> family;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final AtomicLong ahead = new AtomicLong();

  Rig(Topology topology) {
    this(topology, builder -> builder);
  }

  Rig(Topology topology, UnaryOperator<Unstale.Builder> options) {
    this(
        topology.shared().url(),
        topology.shared().redis(),
        WhenUnsure.loadFromDatabase(100),
        options);
  }

  Rig(
      String url,
      RedisClusterCommands<String, String> redis,
      WhenUnsure whenUnsure,
      UnaryOperator<Unstale.Builder> options) {
    this.redis = redis;
    redis.flushall();
    redis.set(MARK, "1", SetArgs.Builder.ex(600));
    this.unstale =
        options
            .apply(
                Unstale.builder(url, whenUnsure)
                    .timeout(Duration.ofSeconds(10))
                    .metrics(meters)
                    .clock(new Ahead()))
            .build();
    this.family = family(HOUR);
  }

  Family<String> family(Policy policy) {
    return unstale.family("test", Codec.json(String.class), policy);
  }

  /** Writes a stamp that is later than every load so far, and no later than the next. */
  void stamp(String key) {
    redis.set(key, Long.toString(nextMillisecond()));
  }

  long nextMillisecond() {
    long next = micros() / 1000 + 1;
    Wait.until(() -> micros() / 1000 >= next, "the clock stands still");
    return next;
  }

  long micros() {
    List<String> time = redis.time();
    return Long.parseLong(time.get(0)) * 1_000_000 + Long.parseLong(time.get(1));
  }

  /** Moves the client's clock, and not the cache's. */
  void age(Duration time) {
    ahead.addAndGet(time.toMillis());
  }

  double count(String meter, String... tags) {
    return meters.get("unstale.client." + meter).tag("family", "test").tags(tags).counter().count();
  }

  /** Decoding comes after an entry has been read, and before anything is done about it. */
  static Codec<String> decodingAfter(Runnable action) {
    Codec<String> json = Codec.json(String.class);
    return new Codec<>() {
      @Override
      public byte[] encode(String value) throws IOException {
        return json.encode(value);
      }

      @Override
      public String decode(byte[] bytes, int offset, int length) throws IOException {
        action.run();
        return json.decode(bytes, offset, length);
      }
    };
  }

  @SuppressWarnings("DoNotCallSuggester") // It is passed as a loader.
  static String noLoad() {
    throw new AssertionError("this should have been a hit");
  }

  @Override
  public void close() {
    unstale.close();
  }

  private final class Ahead extends Clock {
    @Override
    public Instant instant() {
      return Instant.now().plusMillis(ahead.get());
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }
}
