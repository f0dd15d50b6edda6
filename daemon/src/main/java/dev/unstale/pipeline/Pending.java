package dev.unstale.pipeline;

import dev.unstale.mapping.Command;
import dev.unstale.plan.PlannedRule;
import dev.unstale.source.Position;
import dev.unstale.source.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch from its first pass until its last. After it is made, only the passes' thread uses it.
 */
final class Pending {
  /** What one of these takes on the heap while it waits its turn in the ledger. */
  static final int OWN_BYTES = 400;

  final int number;

  /** Read before the first pass was sent. */
  final long sentAt;

  final boolean raiseCounters;
  final boolean purges;
  final @Nullable Position end;

  /** The batch whose lookup produced this one, and which is not finished before it. */
  final @Nullable Pending parent;

  List<Command> commands;

  /** What caused each command, until the first pass is done. */
  List<@Nullable Origin> origins;

  List<PlannedRule> rules;
  List<PlannedRule> sweeps;
  List<Lookups.Requests> lookups;
  List<Transaction> transactions;
  long bytes;

  /** Passes, lookups and children still under way, and one more until all readers can see it. */
  int debts = 1;

  boolean finished;

  /** Whether a full cache has refused some of its writes. */
  boolean refused;

  /** How many servers have yet to show it, and the last moment at which one was found to. */
  int unseen;

  long visibleAt;
  boolean shownByPrimary;
  boolean shownByAll;

  /** Whether a barrier has brought a pass forward. */
  boolean hurried;

  /** The debts that a barrier waits for: lookups, that pass, and writes that were refused. */
  int errands;

  /** Whether a server has kept it waiting for so long that it gets passes in the meantime. */
  boolean overdue;

  /** Whether it stands for batches that have had those passes already. */
  boolean quiet;

  Pending(Batch batch, int number, long sentAt, boolean raiseCounters, @Nullable Pending parent) {
    this.number = number;
    this.sentAt = sentAt;
    this.raiseCounters = raiseCounters;
    this.parent = parent;
    this.end = batch.end();
    this.purges = batch.hasPurges();
    this.commands = List.copyOf(batch.commands());
    this.origins = batch.origins();
    this.rules = List.copyOf(batch.rules());
    this.sweeps = List.copyOf(batch.sweeps());
    this.lookups = List.copyOf(batch.lookups());
    this.transactions = List.copyOf(batch.transactions());
    this.bytes = batch.bytes();
  }

  /** Whether its first pass was late enough to be its last, as in a backlog. */
  boolean needsNoRepeat() {
    for (PlannedRule rule : rules) {
      if (visibleAt + rule.spec().repeatAfter().toNanos() > sentAt) {
        return false;
      }
    }
    return !purges;
  }

  /** Whether another batch could finish its work by sending its commands again. */
  boolean owesOnlyRepeats() {
    return debts == 1 && parent == null && !purges && sweeps.isEmpty() && !needsNoRepeat();
  }

  /** Whether it waits for something that may never come: a dead replica, or room in the cache. */
  boolean isStuck() {
    return !finished && (refused || (overdue && unseen > 0));
  }

  void finish() {
    finished = true;
    commands = List.of();
    rules = List.of();
    sweeps = List.of();
    lookups = List.of();
    transactions = List.of();
  }
}
