package dev.unstale.cache;

import static dev.unstale.cache.Script.bytes;

import dev.unstale.cache.Receipt.Outcome;
import dev.unstale.mapping.Command;
import dev.unstale.source.Seat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Empties tag sets a slice at a time.
 *
 * <p>A slice moves atomically from the tag set to a holding set before its keys are unlinked. So a
 * member that a reader adds meanwhile keeps its membership, and a crash forgets no key. The holding
 * set scores each key with a mark for the batch that took it. That batch's last pass unlinks its
 * keys again and lets them go, with any that an earlier connection left behind.
 */
final class Purges {
  private static final int SLICE = 256;
  private static final long MARKS = 1L << Integer.SIZE;
  private static final Executor SOON = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);

  private final Topology topology;
  private final OwnKeys ownKeys;
  private final KeyWrites writes;

  private final Seat seat;

  /**
   * This connection's marks start here, or its generation's. They stay below 2^53, so that a score
   * holds them exactly.
   */
  private final long firstMark;

  Purges(Topology topology, OwnKeys ownKeys, KeyWrites writes, Seat seat) {
    // Members leave each other's keys to their own last pass.
    int chosen =
        seat.isShared() ? seat.generation().hashCode() : ThreadLocalRandom.current().nextInt();
    this.firstMark = (1 + Math.floorMod(chosen, (1 << 20) - 1)) * MARKS;
    this.seat = seat;
    this.topology = topology;
    this.ownKeys = ownKeys;
    this.writes = writes;
  }

  /** The receipt is acknowledged with the first slice. */
  Receipt purge(Command command, Pass pass) {
    Purge purge = new Purge(command, pass);
    purge.take();
    return new Receipt(purge.begun, purge.result);
  }

  /** One tag set's purge. Each step starts when the one before it has been answered. */
  private final class Purge {
    private final CompletableFuture<Outcome> result = new CompletableFuture<>();
    private final CompletableFuture<Void> begun = new CompletableFuture<>();
    private final Command command;
    private final Pass.Stage stage;
    private final byte[] holding;
    private final byte[] mark;
    private Outcome outcome = Outcome.NOTHING;

    Purge(Command command, Pass pass) {
      this.command = command;
      this.stage = pass.stage();
      this.holding = ownKeys.holding(command.key());
      this.mark =
          bytes(firstMark + Integer.toUnsignedLong(pass.batch() * seat.size() + seat.index()));
    }

    void take() {
      List<byte[]> arguments =
          List.of(bytes(SLICE), mark, bytes(Objects.toString(command.argument(), "")));
      step(
          () ->
              Script.TAKE.run(
                  topology.commands(), List.of(bytes(command.key()), holding), arguments),
          keys -> {
            if (keys.size() == SLICE) {
              take();
            } else if (stage == Pass.Stage.EARLY) {
              result.complete(outcome);
            } else {
              release(List.of());
            }
          });
    }

    private void release(List<byte[]> unlinked) {
      long lastMark = stage == Pass.Stage.SWEEP ? firstMark : firstMark + MARKS;
      List<byte[]> arguments =
          new ArrayList<>(List.of(bytes(SLICE), mark, bytes(firstMark), bytes(lastMark)));
      arguments.addAll(unlinked);
      step(
          () -> Script.RELEASE.run(topology.commands(), List.of(holding), arguments),
          keys -> {
            if (keys.isEmpty()) {
              result.complete(outcome);
            } else {
              release(keys);
            }
          });
    }

    /** Unlinks the keys that a script returns, then hands them to {@code next}. */
    @SuppressWarnings("FutureReturnValueIgnored") // Every failure ends up in the result.
    private void step(
        Supplier<CompletableFuture<List<byte[]>>> script, Consumer<List<byte[]>> next) {
      script
          .get()
          .thenCompose(
              keys ->
                  writes
                      .unlink(keys)
                      .thenAccept(
                          unlinked -> {
                            outcome = outcome.plus(unlinked);
                            next.accept(keys);
                          }))
          .whenComplete(
              (done, failure) -> {
                begun.complete(null);
                if (failure == null) {
                  return;
                }
                if (CacheException.hasCode(failure, "WRONGTYPE")) {
                  result.complete(outcome.plus(new Outcome(0, 1, false)));
                } else if (CacheException.hasCode(failure, "TRYAGAIN")) {
                  // The slot is moving, and the two sets are on different servers for now.
                  SOON.execute(() -> step(script, next));
                } else {
                  result.completeExceptionally(failure);
                }
              });
    }
  }
}
