package dev.unstale.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisException;
import io.lettuce.core.TrackingArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.StringCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A connection to each primary, on which that reports the keys that change. Once any of them fails,
 * the watch is broken for good. One thread adds the connections, and then any may use it.
 */
final class Watch implements AutoCloseable {
  private static final long TRUSTED_FOR = TimeUnit.SECONDS.toNanos(2);

  /**
   * The readers' connection at the time that these were opened. A new one may reach a new server.
   */
  private final Link beside;

  private final Listener listener;
  private final Map<String, StatefulRedisConnection<byte[], byte[]>> connections = new HashMap<>();
  private volatile long trustedUntil = System.nanoTime();
  private volatile boolean broken;

  /** Called on Lettuce's threads. */
  interface Listener {
    void changed(String key);

    void anythingMayHaveChanged();
  }

  Watch(Link beside, Listener listener) {
    this.beside = beside;
    this.listener = listener;
  }

  void add(String name, StatefulRedisConnection<byte[], byte[]> connection, List<String> prefixes) {
    connections.put(name, connection);
    connection.addListener(this::reported);
    connection.addListener(
        new RedisConnectionStateListener() {
          @Override
          public void onRedisDisconnected(RedisChannelHandler<?, ?> closed) {
            lost();
          }
        });
    connection
        .sync()
        .clientTracking(
            TrackingArgs.Builder.enabled()
                .bcast()
                .prefixes(UTF_8, prefixes.toArray(String[]::new)));
  }

  Set<String> servers() {
    return connections.keySet();
  }

  /** Whether the changes of what is read through a link are being reported. */
  boolean covers(@Nullable Link link) {
    return !broken && beside.equals(link) && System.nanoTime() - trustedUntil < 0;
  }

  /**
   * A reply comes after every report that the server had made by then. Returns whether all came.
   */
  boolean ping() {
    long asked = System.nanoTime();
    try {
      if (!broken) {
        connections.values().forEach(connection -> connection.sync().ping());
        trustedUntil = asked + TRUSTED_FOR;
      }
    } catch (RedisException e) {
      lost();
    }
    return !broken;
  }

  private void reported(PushMessage message) {
    if (message.getType().equals("invalidate")) {
      if (message.getContent(StringCodec.UTF8::decodeKey).get(1) instanceof List<?> keys) {
        keys.forEach(key -> listener.changed(String.valueOf(key)));
      } else {
        listener.anythingMayHaveChanged();
      }
    }
  }

  private void lost() {
    if (!broken) {
      broken = true;
      listener.anythingMayHaveChanged();
    }
  }

  @Override
  public void close() {
    lost();
    connections.values().forEach(StatefulRedisConnection::close);
  }
}
