package dev.unstale.client;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lettuce.core.SslOptions;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the cache, shared by all of an application's threads.
 *
 * <pre>{@code
 * Unstale unstale = Unstale.builder("redis://cache", WhenUnsure.loadFromDatabase(20)).build();
 * Product product = unstale.get("product:" + id, Duration.ofMinutes(10), Product.class, () -> find(id));
 * }</pre>
 */
public final class Unstale implements AutoCloseable {
  private final Parts parts;
  private final Daemons daemons;

  /** Bounded, because a caller may compute each TTL. */
  private final Cache<List<Object>, Family<?>> plain =
      Caffeine.newBuilder().maximumSize(1000).executor(Runnable::run).build();

  private Unstale(Builder builder) {
    Store store = new Store(new Servers(builder.url, builder.tls), builder.timeout, builder.name);
    NearCache near =
        builder.nearEntries == 0
            ? null
            : new NearCache(store, builder.nearEntries, builder.nearPrefixes);
    this.parts =
        new Parts(
            store,
            new Mark(store, builder.whenUnsure),
            near,
            new DirectLoads(builder.whenUnsure),
            Threads.forReloads(),
            builder.whenUnsure,
            builder.registry,
            builder.clock);
    this.daemons = new Daemons(builder.daemons);
  }

  /** Takes the same URLs as the daemon's {@code --cache}. A cache that is down is no error here. */
  public static Builder builder(String url, WhenUnsure whenUnsure) {
    return new Builder(url, whenUnsure);
  }

  /**
   * The cached value, or else the loader's, which is then cached as JSON. Null stands for "not
   * found". The metrics go by the type's name.
   */
  @SuppressWarnings("unchecked") // The type is part of the map's key.
  public <V, E extends Exception> @Nullable V get(
      String key, Duration ttl, Class<V> type, Loader<V, E> loader) throws E {
    Family<?> family =
        plain.get(
            List.of(type, ttl),
            absent -> family(type.getSimpleName(), Codec.json(type), Policy.ttl(ttl)));
    return ((Family<V>) family).get(Key.of(key), loader);
  }

  /** A kind of value with its own codec, policy and metrics. Keep it, rather than ask again. */
  public <V> Family<V> family(String name, Codec<V> codec, Policy policy) {
    return new Family<>(name, codec, policy, null, parts);
  }

  /**
   * Waits until every commit up to a database position has been invalidated, so that reads from
   * then on see those writes.
   *
   * @param position an LSN or a GTID set, read after the commit
   * @return false if the time ran out, or no daemon answered
   */
  public boolean await(String position, Duration timeout) throws InterruptedException {
    boolean invalidated = daemons.await(position, timeout);
    if (invalidated && parts.near() != null) {
      parts.near().catchUp();
    }
    return invalidated;
  }

  @Override
  public void close() {
    parts.reloaders().shutdownNow();
    if (parts.near() != null) {
      parts.near().close();
    }
    parts.store().close();
  }

  /** The options of a connection. */
  public static final class Builder {
    private final String url;
    private final WhenUnsure whenUnsure;
    private String name = "unstale";
    private Duration timeout = Duration.ofMillis(250);
    private SslOptions tls = SslOptions.create();
    private MeterRegistry registry = new CompositeMeterRegistry();
    private Clock clock = Clock.systemUTC();
    private List<URI> daemons = List.of();
    private long nearEntries;
    private List<String> nearPrefixes = List.of();

    private Builder(String url, WhenUnsure whenUnsure) {
      this.url = url;
      this.whenUnsure = whenUnsure;
    }

    /** The daemon's {@code --name}. */
    public Builder name(String daemonName) {
      this.name = daemonName;
      return this;
    }

    /** How long the cache may be silent before a read counts as a miss. The default is 250 ms. */
    public Builder timeout(Duration limit) {
      if (limit.isNegative() || limit.isZero()) {
        throw new IllegalArgumentException("the timeout must be positive");
      }
      this.timeout = limit;
      return this;
    }

    /** A private authority or a client certificate, for a {@code rediss://} URL. */
    public Builder tls(SslOptions options) {
      this.tls = options;
      return this;
    }

    public Builder metrics(MeterRegistry meters) {
      this.registry = meters;
      return this;
    }

    /** The clock that ages entries. What is invalidated is decided on the cache's own. */
    public Builder clock(Clock time) {
      this.clock = time;
      return this;
    }

    /** The HTTP addresses of the daemon and its standbys, which {@link Unstale#await} needs. */
    public Builder daemons(URI... addresses) {
      this.daemons = List.of(addresses);
      return this;
    }

    /**
     * Keeps decoded values in this process too. Threads then share them, so they must be immutable.
     *
     * @param prefixes of the keys, counters, stamps and tag sets to keep track of. With none, this
     *     process is told of every write to the cache.
     */
    public Builder inProcess(long maxEntries, String... prefixes) {
      if (maxEntries < 1) {
        throw new IllegalArgumentException("maxEntries must be at least 1");
      }
      this.nearEntries = maxEntries;
      this.nearPrefixes = List.of(prefixes);
      return this;
    }

    public Unstale build() {
      return new Unstale(this);
    }
  }
}
