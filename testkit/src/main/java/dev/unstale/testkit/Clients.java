package dev.unstale.testkit;

import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;

/** What the kit's own cache connections share. Its threads are daemons and end with the JVM. */
final class Clients {
  static final ClientResources RESOURCES =
      ClientResources.builder().reconnectDelay(Delay.constant(Duration.ofMillis(100))).build();

  /** Held, as the JDK forgets the level of a logger that nobody refers to. */
  private static final Logger LETTUCE = Logger.getLogger("io.lettuce");

  static {
    // Servers die on purpose here, and each attempt to reconnect would be a warning.
    LETTUCE.setLevel(Level.SEVERE);
  }

  private Clients() {}

  static RedisURI.Builder at(int port) {
    return RedisURI.Builder.redis("127.0.0.1", port).withTimeout(Duration.ofSeconds(30));
  }
}
