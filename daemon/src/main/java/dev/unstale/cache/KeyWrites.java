package dev.unstale.cache;

import dev.unstale.cache.Receipt.Outcome;
import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Sends unlinks, counters and stamps, with as many keys to a command as the topology allows. */
final class KeyWrites {
  private static final Outcome REFUSED = new Outcome(0, 0, true);

  /** A script blocks the server several times longer per key than an UNLINK does. */
  private static final int KEYS_PER_SCRIPT = 256;

  private final Topology topology;

  KeyWrites(Topology topology) {
    this.topology = topology;
  }

  CompletableFuture<Outcome> unlink(List<byte[]> keys) {
    return inSlices(
        keys,
        topology.keysPerCommand(),
        slice ->
            topology
                .commands()
                .unlink(slice.toArray(byte[][]::new))
                .toCompletableFuture()
                .thenApply(removed -> new Outcome(removed, 0, false)));
  }

  /** The commands share an action, and either all have a hash field or none has. */
  CompletableFuture<Outcome> write(List<Command> commands, Pass pass) {
    int size = Math.min(KEYS_PER_SCRIPT, topology.keysPerCommand());
    return inSlices(commands, size, slice -> writeSlice(slice, pass));
  }

  private CompletableFuture<Outcome> writeSlice(List<Command> commands, Pass pass) {
    Action action = commands.get(0).action();
    Script script = action.kind() == Action.Kind.INCR ? Script.INCR : Script.STAMP;
    List<byte[]> keys = new ArrayList<>(commands.size());
    List<byte[]> arguments = new ArrayList<>();
    arguments.add(Script.bytes(action.ttl().toMillis()));
    if (script == Script.INCR) {
      arguments.add(Script.bytes(pass.raiseCounters() ? 1 : 0));
    }
    for (Command command : commands) {
      keys.add(Script.bytes(command.key()));
      if (command.argument() != null) {
        arguments.add(Script.bytes(command.argument()));
      }
    }
    return script
        .<Long>run(topology.commands(), keys, arguments)
        .thenApply(wrongType -> new Outcome(0, wrongType, false))
        .exceptionally(
            failure -> {
              if (CacheException.hasCode(failure, "OOM")) {
                return REFUSED;
              }
              throw CacheException.of(failure);
            });
  }

  private static <T> CompletableFuture<Outcome> inSlices(
      List<T> items, int size, Function<List<T>, CompletableFuture<Outcome>> send) {
    List<CompletableFuture<Outcome>> parts = new ArrayList<>();
    for (int from = 0; from < items.size(); from += size) {
      parts.add(send.apply(items.subList(from, Math.min(items.size(), from + size))));
    }
    return Outcome.sum(parts);
  }
}
