package dev.unstale.bench.speed;

import dev.unstale.bench.Contender;
import dev.unstale.bench.Engine;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Rule;
import dev.unstale.testkit.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The ports by which a contender reaches a track's servers: their own, or those of slow proxies.
 */
final class Links implements AutoCloseable {
  private static final Duration ONE_WAY = Duration.ofMillis(1);

  private final List<Proxy> proxies = new ArrayList<>();
  private final Track track;
  private final boolean far;

  Links(Track track, boolean far) {
    this.track = track;
    this.far = far;
  }

  Contender prepare(Pipeline pipeline, Rule rule) {
    return pipeline.prepare(
        Engine.POSTGRESQL,
        rule,
        track::database,
        to(track.database().port()),
        to(track.cache().port()));
  }

  private int to(int port) {
    if (!far) {
      return port;
    }
    Proxy proxy = Proxy.to(port, ONE_WAY);
    proxies.add(proxy);
    return proxy.port();
  }

  @Override
  public void close() {
    proxies.forEach(Proxy::close);
  }
}
