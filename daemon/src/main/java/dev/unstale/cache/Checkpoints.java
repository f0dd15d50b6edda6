package dev.unstale.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.source.Seat;
import io.lettuce.core.KeyValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The record, on each shard, of how far that shard has been invalidated. It is written after the
 * commands that it vouches for and is replicated and saved in that order, so a server that loses
 * those commands loses the record with them. One thread uses it.
 *
 * <p>Daemons that share a log each have a record in the same key. A generation's first member reads
 * all those of the last one and replaces them with its own, which the others then start from. From
 * that moment a member of an earlier generation can write nothing, but for a first member that has
 * yet to write. Its record is true too, only older, and it ends this generation.
 */
public final class Checkpoints {
  /** Stands in for the run id of a server that does not tell it. */
  private static final String UNKNOWN = "unknown:";

  private final Topology topology;
  private final OwnKeys ownKeys;
  private final Seat seat;

  /** What this connection last wrote, by the run id of each server that it has seen. */
  private final Map<String, Written> written = new HashMap<>();

  private Set<String> servers = Set.of();

  /**
   * One shard's record, or its members' records together.
   *
   * @param position those of several members have spaces between them
   * @param sameServer whether the process that holds it now is the one that it was written to
   */
  public record Stored(String position, List<String> states, boolean sameServer) {}

  private record Written(int slot, String position, String state) {}

  Checkpoints(Topology topology, OwnKeys ownKeys, Seat seat) {
    this.seat = seat;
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
    int members =
        seat.isShared() && seat.isFirst()
            ? Integer.parseInt(fields(shard, Stream.of("members")).getOrDefault("members", "1"))
            : 1;
    List<String> suffixes = IntStream.range(0, members).mapToObj(Checkpoints::suffix).toList();
    Map<String, String> fields =
        fields(
            shard,
            Stream.concat(
                Stream.of("generation"), suffixes.stream().flatMap(Checkpoints::fieldsOf)));
    List<String> present =
        suffixes.stream().filter(each -> fieldsOf(each).allMatch(fields::containsKey)).toList();
    if (!present.contains("")
        || !(seat.isFirst() || seat.generation().equals(fields.get("generation")))) {
      return Optional.empty();
    }
    Function<String, List<String>> all =
        field -> present.stream().map(each -> fields.getOrDefault(field + each, "")).toList();
    return Optional.of(
        new Stored(
            String.join(" ", all.apply("position")),
            all.apply("state"),
            all.apply("server").stream().allMatch(runId::equals)));
  }

  private static String suffix(int member) {
    return member == 0 ? "" : ":" + member;
  }

  private static Stream<String> fieldsOf(String suffix) {
    return Stream.of("position", "state", "server").map(field -> field + suffix);
  }

  private Map<String, String> fields(Shard shard, Stream<String> names) {
    return shard
        .connection()
        .sync()
        .hmget(ownKeys.checkpoint(shard), names.map(Script::bytes).toArray(byte[][]::new))
        .stream()
        .filter(KeyValue::hasValue)
        .collect(
            Collectors.toMap(
                field -> new String(field.getKey(), UTF_8),
                field -> new String(field.getValue(), UTF_8)));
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
   * @return false if a record's slot is changing servers, or the first member's was evicted, so
   *     that the write must be tried later
   * @throws CacheException if a server has been replaced since {@link #read} or has gone back
   */
  public boolean write(String position, String state, boolean mended) {
    return CacheException.guarded(
        () -> {
          try {
            return writeAll(position, state, mended);
          } catch (CompletionException e) {
            if (!CacheException.hasCode(e, "MOVED") && !CacheException.hasCode(e, "ASK")) {
              throw e;
            }
            topology.refresh();
            return false;
          }
        });
  }

  private boolean writeAll(String position, String state, boolean mended) {
    Map<String, Shard> shards = shardsByRunId();
    if (!shards.keySet().containsAll(servers)) {
      throw new CacheException("a server of the cache has been replaced", false);
    }
    servers = Set.copyOf(shards.keySet());
    boolean all = true;
    for (Map.Entry<String, Shard> entry : shards.entrySet()) {
      String runId = entry.getKey();
      Shard shard = entry.getValue();
      all &= write(shard, runId, new Written(shard.slot(), position, state), mended ? runId : "");
    }
    return all;
  }

  private boolean write(Shard shard, String runId, Written next, String server) {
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
    if (answer.equals("later")) {
      return false;
    }
    written.put(runId, next);
    return true;
  }

  private String run(Shard shard, String... arguments) {
    List<byte[]> key = List.of(ownKeys.checkpoint(shard));
    Stream<Object> member =
        seat.isShared()
            ? Stream.of(seat.generation(), seat.size(), suffix(seat.index()))
            : Stream.of();
    List<byte[]> values = Stream.concat(Stream.of(arguments), member).map(Script::bytes).toList();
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
