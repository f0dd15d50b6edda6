package dev.unstale.cache;

import static dev.unstale.cache.Script.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.KeyValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/**
 * The record, on each shard, of how far that shard has been invalidated. It is written after the
 * commands that it vouches for and is replicated and saved in that order, so a server that loses
 * those commands loses the record with them. One thread uses it.
 */
public final class Checkpoints {
  /** Stands in for the run id of a server that does not tell it. */
  private static final String UNKNOWN = "unknown:";

  private final Topology topology;
  private final OwnKeys ownKeys;

  /** What this connection last wrote, by the run id of each server that it has seen. */
  private final Map<String, Written> written = new HashMap<>();

  private Set<String> servers = Set.of();

  /**
   * One shard's record.
   *
   * @param sameServer whether the process that holds it now is the one that it was written to
   */
  public record Stored(String position, String state, boolean sameServer) {}

  private record Written(int slot, String position, String state) {}

  Checkpoints(Topology topology, OwnKeys ownKeys) {
    this.topology = topology;
    this.ownKeys = ownKeys;
  }

  /** The record of each shard, or nothing where it has none. */
  public List<Optional<Stored>> read() {
    return CacheException.guarded(
        () -> {
          Map<String, Shard> shards = shardsByRunId();
          servers = Set.copyOf(shards.keySet());
          return shards.entrySet().stream()
              .map(shard -> read(shard.getValue(), shard.getKey()))
              .toList();
        });
  }

  private Optional<Stored> read(Shard shard, String runId) {
    List<String> fields =
        shard
            .connection()
            .sync()
            .hmget(ownKeys.checkpoint(shard), bytes("position"), bytes("state"), bytes("server"))
            .stream()
            .filter(KeyValue::hasValue)
            .map(field -> new String(field.getValue(), UTF_8))
            .toList();
    return fields.size() < 3
        ? Optional.empty()
        : Optional.of(new Stored(fields.get(0), fields.get(1), fields.get(2).equals(runId)));
  }

  /** The run ids of the primaries, as of the last read or write. */
  public Set<String> servers() {
    return servers;
  }

  /**
   * Writes the record to every shard, again if it was evicted.
   *
   * @param mended false until whatever a server may have lost has been made up for. Till then the
   *     record does not name its server, so that a later reader still finds it to be another.
   * @return false if a record's slot is changing servers, so that the write must be tried later
   * @throws CacheException if a server has been replaced since {@link #read} or has gone back
   */
  public boolean write(String position, String state, boolean mended) {
    return CacheException.guarded(
        () -> {
          try {
            writeAll(position, state, mended);
            return true;
          } catch (CompletionException e) {
            if (!CacheException.hasCode(e, "MOVED") && !CacheException.hasCode(e, "ASK")) {
              throw e;
            }
            topology.refresh();
            return false;
          }
        });
  }

  private void writeAll(String position, String state, boolean mended) {
    Map<String, Shard> shards = shardsByRunId();
    if (!shards.keySet().containsAll(servers)) {
      throw new CacheException("a server of the cache has been replaced", false);
    }
    servers = Set.copyOf(shards.keySet());
    shards.forEach(
        (runId, shard) ->
            write(shard, runId, new Written(shard.slot(), position, state), mended ? runId : ""));
  }

  private void write(Shard shard, String runId, Written next, String server) {
    Written last = written.get(runId);
    String answer = "missing";
    if (last != null && last.slot() == next.slot()) {
      String state = last.state().equals(next.state()) ? "" : next.state();
      answer = run(shard, last.position(), next.position(), server, state);
    }
    if (answer.equals("missing")) {
      answer = run(shard, "", next.position(), server, next.state());
    }
    if (answer.equals("changed")) {
      throw new CacheException("the cache's checkpoint is not the one last written", false);
    }
    written.put(runId, next);
  }

  private String run(Shard shard, String... arguments) {
    List<byte[]> key = List.of(ownKeys.checkpoint(shard));
    List<byte[]> values = Stream.of(arguments).map(Script::bytes).toList();
    return new String(
        Script.CHECKPOINT.<byte[]>run(shard.connection().async(), key, values).join(), UTF_8);
  }

  /** Removes the record, so that the name is free for another database. */
  public void erase() {
    CacheException.guarded(
        () ->
            topology.shards().stream()
                .map(shard -> shard.connection().sync().unlink(ownKeys.checkpoint(shard)))
                .toList());
  }

  private Map<String, Shard> shardsByRunId() {
    Map<String, Shard> shards = new LinkedHashMap<>();
    for (Shard shard : topology.shards()) {
      String runId = shard.runId();
      shards.put(runId.isEmpty() ? UNKNOWN + shard.slot() : runId, shard);
    }
    return shards;
  }

  /** Whether these are the very processes that {@code earlier} names, so that nothing was lost. */
  public boolean continues(Set<String> earlier) {
    return !earlier.isEmpty()
        && servers.containsAll(earlier)
        && earlier.stream().noneMatch(runId -> runId.startsWith(UNKNOWN));
  }
}
