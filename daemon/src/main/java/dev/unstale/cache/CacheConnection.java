package dev.unstale.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.cache.Receipt.Outcome;
import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import dev.unstale.source.Seat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A connection to every primary of the cache. Any thread may use it; once broken it stays so. */
public final class CacheConnection implements AutoCloseable {
  private final Topology topology;
  private final OwnKeys ownKeys;
  private final Seat seat;
  private final KeyWrites writes;
  private final Purges purges;
  private final Checkpoints checkpoints;

  /** Commands that one script can serve together. */
  private record Group(Action action, boolean hasField) {}

  CacheConnection(Topology topology, OwnKeys ownKeys, Seat seat) {
    this.seat = seat;
    this.topology = topology;
    this.ownKeys = ownKeys;
    this.writes = new KeyWrites(topology);
    this.purges = new Purges(topology, ownKeys, writes, seat);
    this.checkpoints = new Checkpoints(topology, ownKeys, seat);
  }

  /** The same connection, for one of several daemons that keep the cache fresh together. */
  public CacheConnection seated(Seat taken) {
    return new CacheConnection(topology, ownKeys, taken);
  }

  /** Sends commands without waiting. Publishes follow once all the others have been answered. */
  public Receipt apply(Collection<Command> commands, Pass pass, Tally tally) {
    // The server counts what a command removes, so each rule gets a command of its own.
    Map<String, List<byte[]>> unlinks = new HashMap<>(4);
    Map<Group, List<Command>> groups = new LinkedHashMap<>();
    Map<String, List<Command>> tags = new HashMap<>(0);
    List<Command> messages = new ArrayList<>();
    for (Command command : commands) {
      switch (command.action().kind()) {
        case UNLINK ->
            unlinks
                .computeIfAbsent(command.action().rule(), rule -> new ArrayList<>())
                .add(command.key().getBytes(UTF_8));
        case INCR, STAMP ->
            groups
                .computeIfAbsent(
                    new Group(command.action(), command.argument() != null),
                    group -> new ArrayList<>())
                .add(command);
        case PURGE ->
            tags.computeIfAbsent(command.action().rule(), rule -> new ArrayList<>()).add(command);
        case PUBLISH -> messages.add(command);
      }
    }
    List<CompletableFuture<Outcome>> parts = new ArrayList<>();
    unlinks.forEach((rule, keys) -> parts.add(tallied(writes.unlink(keys), rule, tally)));
    groups.values().forEach(group -> parts.add(writes.write(group, pass)));
    List<CompletableFuture<?>> firstAnswers = new ArrayList<>(parts);
    tags.forEach(
        (rule, sets) -> {
          for (Receipt purge : purges.purge(sets, pass)) {
            firstAnswers.add(purge.acknowledged());
            parts.add(tallied(purge.completed(), rule, tally));
          }
        });
    CompletableFuture<Outcome> completed = Outcome.sum(parts);
    CompletableFuture<?> acknowledged =
        tags.isEmpty()
            ? completed
            : CompletableFuture.allOf(firstAnswers.toArray(CompletableFuture<?>[]::new));
    if (!messages.isEmpty()) {
      completed =
          completed.thenCompose(
              outcome -> writes.publish(messages, ownKeys.mark()).thenApply(sent -> outcome));
    }
    return new Receipt(
        acknowledged,
        completed.exceptionally(
            failure -> {
              throw CacheException.of(failure);
            }));
  }

  /** With this many commands unanswered, more would only wait in the client. */
  public int window() {
    return topology.window();
  }

  private static CompletableFuture<Outcome> tallied(
      CompletableFuture<Outcome> part, String rule, Tally tally) {
    return part.thenApply(
        outcome -> {
          tally.removed(rule, outcome.removed());
          return outcome;
        });
  }

  /** Raises the epoch key, which tells readers of stamps that a sweep has passed. */
  public Command raiseEpoch() {
    return new Command(
        new Action(Action.Kind.STAMP, Duration.ZERO, Duration.ZERO), ownKeys.epoch(), null);
  }

  /** Tries these actions on keys of the daemon's own, and fails if the cache denies one. */
  public void probe(Set<Action.Kind> kinds) {
    List<Command> commands = kinds.stream().map(this::probe).toList();
    CacheException.guarded(() -> apply(commands, Pass.SWEEP, Tally.NONE).completed().join());
  }

  /** An action on a key of the daemon's own, which leaves nothing behind. */
  public Command probe(Action.Kind kind) {
    return new Command(
        new Action(kind, Duration.ofMillis(1), Duration.ZERO), ownKeys.probe(kind), null);
  }

  /** Tells readers that the daemon is keeping up, until the time has passed. */
  public void markFresh(Duration time) {
    CacheException.guarded(
        () ->
            Script.MARK
                .run(
                    topology.commands(),
                    List.of(ownKeys.mark()),
                    List.of(Script.bytes(time.toMillis())))
                .join());
  }

  /**
   * Vouches for this member's share of the log, and for the connector, each for a time. The mark is
   * renewed for as long as all are vouched for, by members that run the same rules.
   */
  public void voteFresh(Duration share, Duration connector, Set<String> rules) {
    CacheException.guarded(
        () ->
            Script.VOTE
                .run(
                    topology.commands(),
                    List.of(
                        ownKeys.mark(), ownKeys.votes(seat.generation() + ":" + rules.hashCode())),
                    Stream.<Object>of(
                            seat.index(), seat.size(), share.toMillis(), connector.toMillis())
                        .map(Script::bytes)
                        .toList())
                .join());
  }

  public Checkpoints checkpoints() {
    return checkpoints;
  }

  /** Starts a walk over the keys that begin with {@code prefix}. */
  public KeyScan scan(String prefix) {
    return CacheException.guarded(() -> new KeyScan(topology, ownKeys, prefix));
  }

  /** The start of a string, which is empty if there is no such key. */
  public byte[] read(String key, int maxBytes) {
    return CacheException.guarded(
        () ->
            topology
                .commands()
                .getrange(Script.bytes(key), 0, maxBytes - 1)
                .toCompletableFuture()
                .join());
  }

  public void unlink(String key) {
    CacheException.guarded(() -> writes.unlink(List.of(Script.bytes(key))).join());
  }

  /** Each primary's counts, by a name that changes when they start again. */
  public Map<String, CacheStats> stats() {
    return CacheException.guarded(
        () ->
            topology.shards().stream()
                .collect(Collectors.toMap(shard -> shard.slot() + shard.runId(), CacheStats::of)));
  }

  /** The {@code maxmemory-policy} of the primaries that evict keys for room, each name once. */
  public List<String> evictionPolicies() {
    return CacheException.guarded(
        () ->
            topology.shards().stream()
                .map(shard -> shard.connection().sync().info("memory"))
                .filter(memory -> !Shard.field(memory, "maxmemory").equals("0"))
                .map(memory -> Shard.field(memory, "maxmemory_policy"))
                .filter(policy -> !policy.isEmpty() && !policy.equals("noeviction"))
                .distinct()
                .toList());
  }

  /** Whether a key exists and has no expiry. */
  public boolean neverExpires(String key) {
    return CacheException.guarded(
        () -> topology.commands().pttl(Script.bytes(key)).toCompletableFuture().join() == -1);
  }

  @Override
  public void close() {
    topology.close();
  }
}
