package dev.unstale.pipeline;

import dev.unstale.cache.Pass;
import dev.unstale.cache.Receipt;
import dev.unstale.mapping.Action.Kind;
import dev.unstale.mapping.Command;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Sends a batch's commands again, once readers can no longer be holding the old rows.
 *
 * <p>The last pass comes {@code repeat_after} after the change is visible, for readers that were
 * about to store the old row. A counter is also bumped as soon as it is visible, which is enough
 * for a reader that takes the generation before its snapshot. A pass that would be due before the
 * first one was sent is left out.
 */
final class Repeats {
  static final int MAX_COMMANDS = 2048;

  private static final long RETRY = TimeUnit.MILLISECONDS.toNanos(500);

  /** A change that stayed hidden for this long has probably been cached again by now. */
  private static final long LONG_HIDDEN = TimeUnit.MILLISECONDS.toNanos(200);

  private final PriorityQueue<Repeat> queue =
      new PriorityQueue<>(Comparator.comparingLong(Repeat::due));
  private final Ledger ledger;
  private final Sender sender;

  /** A second of changes can fall due at once, and first passes must not queue behind them all. */
  private final int window;

  private volatile boolean heldBack;
  private int inFlight;
  private volatile long refusedUntil = System.nanoTime();

  /** Sends commands, and calls back on the passes' thread when they have been answered. */
  interface Sender {
    void send(Collection<Command> commands, Pass pass, Consumer<Receipt.Outcome> answered);
  }

  private record Repeat(
      long due, Pending batch, List<Command> commands, Pass.Stage stage, boolean errand) {}

  Repeats(Ledger ledger, int window, Sender sender) {
    this.window = window;
    this.ledger = ledger;
    this.sender = sender;
  }

  /** Plans the passes that follow from the batch's {@code visibleAt}. */
  void plan(Pending batch, boolean last) {
    if (batch.needsNoRepeat()) {
      return;
    }
    // One wait for all purges, because the first last pass of a batch releases what all have taken.
    long purgeWait = -1;
    for (Command command : batch.commands) {
      if (command.action().kind() == Kind.PURGE) {
        purgeWait = Math.max(purgeWait, command.action().repeatAfter().toNanos());
      }
    }
    Map<Long, IntStream.Builder> byDue = new HashMap<>();
    for (int i = 0; i < batch.commands.size(); i++) {
      Command command = batch.commands.get(i);
      Kind kind = command.action().kind();
      long due =
          batch.visibleAt
              + (kind == Kind.PURGE ? purgeWait : command.action().repeatAfter().toNanos());
      if (kind == Kind.INCR && due > batch.visibleAt && batch.visibleAt > batch.sentAt) {
        byDue.computeIfAbsent(batch.visibleAt, at -> IntStream.builder()).add(i);
      }
      if (due > batch.sentAt || kind == Kind.PURGE) {
        byDue.computeIfAbsent(due, at -> IntStream.builder()).add(i);
      }
    }
    PackedCommands packed = PackedCommands.of(batch.commands);
    batch.commands = packed;
    byDue.forEach(
        (due, indexes) -> {
          List<Command> commands = packed.at(indexes.build().toArray());
          add(new Repeat(due, batch, commands, last ? Pass.Stage.LAST : Pass.Stage.EARLY, false));
          if (due > batch.visibleAt && batch.visibleAt - batch.sentAt > LONG_HIDDEN) {
            add(new Repeat(batch.visibleAt, batch, commands, Pass.Stage.EARLY, false));
          }
        });
  }

  /** Owes the writes that a full cache has refused, and the messages that must follow them. */
  void retry(Pending batch, List<Command> commands) {
    List<Command> owed =
        commands.stream()
            .filter(
                command ->
                    command.action().kind() != Kind.UNLINK && command.action().kind() != Kind.PURGE)
            .toList();
    if (!owed.isEmpty() && !batch.finished) {
      batch.refused = true;
      refusedUntil = System.nanoTime() + 3 * RETRY;
      add(new Repeat(System.nanoTime() + RETRY, batch, owed, Pass.Stage.EARLY, true));
    }
  }

  /**
   * Sends a batch that every reader can see once more, now, unless its first pass came after that.
   */
  void hurry(Pending batch) {
    batch.hurried = true;
    if (batch.visibleAt > batch.sentAt && !batch.commands.isEmpty()) {
      add(new Repeat(System.nanoTime(), batch, batch.commands, Pass.Stage.EARLY, true));
    }
  }

  private void add(Repeat repeat) {
    repeat.batch().errands += repeat.errand() ? 1 : 0;
    repeat.batch().debts++;
    queue.add(repeat);
  }

  /**
   * Sends what is due. Batches share their commands, except those with purges, which are marked.
   */
  void sendDue() {
    long now = System.nanoTime();
    List<Repeat> shared = new ArrayList<>();
    int size = 0;
    while (!queue.isEmpty() && queue.element().due() <= now && inFlight < window) {
      Repeat repeat = queue.remove();
      if (repeat.batch().purges
          && repeat.commands().stream()
              .anyMatch(command -> command.action().kind() == Kind.PURGE)) {
        send(List.of(repeat));
        continue;
      }
      shared.add(repeat);
      size += repeat.commands().size();
      if (size >= MAX_COMMANDS) {
        send(shared);
        shared = new ArrayList<>();
        size = 0;
      }
    }
    if (!shared.isEmpty()) {
      send(shared);
    }
  }

  private void send(List<Repeat> repeats) {
    Set<Command> commands = new LinkedHashSet<>();
    repeats.forEach(repeat -> commands.addAll(repeat.commands()));
    Repeat first = repeats.get(0);
    boolean raise = repeats.stream().anyMatch(repeat -> repeat.batch().raiseCounters);
    inFlight += commands.size();
    heldBack = inFlight >= window;
    sender.send(
        commands,
        new Pass(first.stage(), first.batch().number, raise),
        outcome -> {
          inFlight -= commands.size();
          for (Repeat repeat : repeats) {
            if (outcome.refused()) {
              retry(repeat.batch(), repeat.commands());
            }
            repeat.batch().errands -= repeat.errand() ? 1 : 0;
            ledger.pay(repeat.batch());
          }
        });
  }

  /** Whether more may be due, and waiting for an answer to make room. Any thread may ask. */
  boolean isHeldBack() {
    return heldBack;
  }

  /** Whether a pass is on its way, or will be within this time. */
  boolean progressesWithin(Duration time) {
    return inFlight > 0
        || (!queue.isEmpty() && queue.element().due() - System.nanoTime() < time.toNanos());
  }

  /** Whether writes are waiting for room in the cache. Any thread may ask. */
  boolean isRefused() {
    return System.nanoTime() < refusedUntil;
  }

  /** Drops the batches that a sweep has taken over. */
  void forgetFinished() {
    queue.removeIf(repeat -> repeat.batch().finished);
  }
}
