package dev.unstale.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * A walk over the keys of every primary, a page at a time. It leaves out the daemons' own keys, but
 * reports a tag set whose members are waiting in a holding set.
 */
public final class KeyScan {
  /** How many keys the server looks at for one page. */
  public static final int PAGE = 1000;

  private final Topology topology;
  private final OwnKeys ownKeys;
  private final ScanArgs arguments;
  private final Deque<Shard> shards = new ArrayDeque<>();
  private final String layout;
  private ScanCursor cursor = ScanCursor.INITIAL;
  private final long size;
  private long examined;

  KeyScan(Topology topology, OwnKeys ownKeys, String prefix) {
    this.topology = topology;
    this.ownKeys = ownKeys;
    String glob = prefix.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "*";
    this.arguments = ScanArgs.Builder.limit(PAGE).match(glob.getBytes(UTF_8));
    this.layout = topology.refresh();

    shards.addAll(topology.shards());
    size = shards.stream().mapToLong(shard -> shard.connection().sync().dbsize()).sum();
  }

  public boolean hasNext() {
    return !shards.isEmpty();
  }

  /** An estimate, from 0 to 1. */
  public double progress() {
    return Math.min(1, (double) examined / Math.max(1, size));
  }

  public List<String> next() {
    return CacheException.guarded(this::page);
  }

  private List<String> page() {
    KeyScanCursor<byte[]> page = shards.element().connection().sync().scan(cursor, arguments);
    examined += PAGE;
    cursor = page.isFinished() ? ScanCursor.INITIAL : page;
    if (page.isFinished()) {
      shards.remove();
    }
    List<String> keys = new ArrayList<>(page.getKeys().size());
    for (byte[] bytes : page.getKeys()) {
      String key = new String(bytes, UTF_8);
      String name = key.startsWith(OwnKeys.ROOT) ? ownKeys.tagOf(key) : key;
      if (name != null) {
        keys.add(name);
      }
    }
    return keys;
  }

  /**
   * Whether a key may have moved to a server already walked, and so been missed. Ask at the end.
   */
  public boolean mayHaveMissedKeys() {
    return CacheException.guarded(
        () -> !topology.refresh().equals(layout) || topology.isMovingKeys());
  }

  /** The fields of a hash. A key of another type has none. */
  public List<String> fields(String key) {
    return CacheException.guarded(
        () -> {
          byte[] name = key.getBytes(UTF_8);
          List<String> fields = new ArrayList<>();
          boolean hash = topology.commands().type(name).toCompletableFuture().join().equals("hash");
          for (ScanCursor at = ScanCursor.INITIAL; hash && !at.isFinished(); ) {
            var page =
                topology
                    .commands()
                    .hscan(name, at, ScanArgs.Builder.limit(PAGE))
                    .toCompletableFuture()
                    .join();
            page.getMap().keySet().forEach(field -> fields.add(new String(field, UTF_8)));
            at = page;
          }
          return fields;
        });
  }
}
