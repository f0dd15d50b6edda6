package dev.unstale.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Values of one kind. Any thread may use it.
 *
 * <p>A miss puts a lease in the value's own key before it loads, and stores the result only if that
 * lease is still there. So the daemon's UNLINK refuses a load that began before a change, however
 * long it takes. Other readers, in any process, wait for the lease's holder.
 */
public final class Family<V> {
  /** More keys at once would keep the cache from its other clients, and outlast the timeout. */
  private static final int BATCH = 1000;

  private final String name;
  private final Codec<V> codec;
  private final Policy policy;
  private final Parts parts;
  private final Reads<V> reads;
  private final Resolver<V> resolver;
  private final Lookups<V> lookups;

  Family(
      String name,
      Codec<V> codec,
      Policy policy,
      @Nullable Function<V, Collection<String>> tagsOf,
      Parts parts) {
    this.name = name;
    this.codec = codec;
    this.policy = policy;
    this.parts = parts;
    Protocol<V> protocol = Protocol.of(name, codec, policy, tagsOf, parts);
    this.reads = protocol.reads();
    this.resolver = new Resolver<>(protocol, codec, policy, parts);
    this.lookups = new Lookups<>(protocol, parts.clock());
  }

  /**
   * This family, with stamps that only the loaded value tells, such as one for each product of a
   * list.
   */
  public Family<V> withTagsOf(Function<V, Collection<String>> tagsOf) {
    return new Family<>(name, codec, policy, tagsOf, parts);
  }

  /** The cached value, or else the loader's. Null stands for "not found". */
  public <E extends Exception> @Nullable V get(Key key, Loader<V, E> loader) throws E {
    NearCache.Held<V> held = reads.inProcess(key);
    if (held != null) {
      return held.value();
    }
    Map<Key, V> values = new HashMap<>(2);
    resolver.resolve(List.of(key), same -> Collections.singletonMap(key, loader.load()), values);
    return values.get(key);
  }

  /**
   * Reads each 1,000 keys in one round trip, and loads their misses together. "Not found" is left
   * out.
   */
  public <E extends Exception> Map<Key, V> getAll(Collection<Key> keys, BulkLoader<V, E> loader)
      throws E {
    Map<Key, V> values = new HashMap<>(2 * keys.size());
    List<Key> rest = new ArrayList<>(keys.size());
    for (Key key : new LinkedHashSet<>(keys)) {
      NearCache.Held<V> held = reads.inProcess(key);
      if (held == null) {
        rest.add(key);
      } else if (held.value() != null) {
        values.put(key, held.value());
      }
    }
    for (int from = 0; from < rest.size(); from += BATCH) {
      resolver.resolve(rest.subList(from, Math.min(rest.size(), from + BATCH)), loader, values);
    }
    return values;
  }

  /** Reads the cache and changes nothing, for a caller whose own load must not be stored. */
  public Lookup<V> peek(Key key) {
    NearCache.Held<V> held = reads.inProcess(key);
    return held != null ? Lookup.hit(held.value()) : lookups.peek(key);
  }

  /**
   * Looks a key up for a caller who loads by itself, as a framework does between its own get and
   * put. Such a caller may never fill, so a lease that is older than {@code patience} is shared and
   * no longer waited for.
   */
  public Lookup<V> lookUp(Key key, Duration patience) {
    NearCache.Held<V> held = reads.inProcess(key);
    return held != null ? Lookup.hit(held.value()) : lookups.lookUp(key, patience);
  }
}
