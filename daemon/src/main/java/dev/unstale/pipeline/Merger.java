package dev.unstale.pipeline;

import dev.unstale.mapping.Command;
import dev.unstale.plan.PlannedRule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Joins the batches that one sighting has shown, before their last pass is planned.
 *
 * <p>Live traffic makes a batch of each commit. Thousands of them would wait side by side, and the
 * collector would stop the reader for as long as it takes to move them all. The earliest batch of a
 * run takes over the commands of the others. It is ahead of them in the ledger, so the position
 * passes none of them until it has finished.
 */
final class Merger implements Visibility.Listener {
  private final List<Pending> run = new ArrayList<>();
  private final Ledger ledger;
  private final Visibility.Listener next;
  private int commands;

  Merger(Ledger ledger, Visibility.Listener next) {
    this.ledger = ledger;
    this.next = next;
  }

  @Override
  public void shownByPrimary(Pending batch) {
    next.shownByPrimary(batch);
  }

  @Override
  public void shown(Pending batch, boolean byAll) {
    if (!byAll || !batch.owesOnlyRepeats()) {
      next.shown(batch, byAll);
      return;
    }
    if (!run.isEmpty() && !fits(run.get(0), batch)) {
      flush();
    }
    run.add(batch);
    commands += batch.commands.size();
  }

  private boolean fits(Pending first, Pending batch) {
    return first.sentAt < batch.sentAt
        && first.visibleAt == batch.visibleAt
        && first.raiseCounters == batch.raiseCounters
        && commands + batch.commands.size() <= Repeats.MAX_COMMANDS;
  }

  /** Hands on what it holds. This must come before anything else looks at the ledger. */
  void flush() {
    if (run.isEmpty()) {
      return;
    }
    Pending first = run.get(0);
    if (run.size() > 1) {
      List<Command> all = new ArrayList<>(commands);
      Set<PlannedRule> rules = new HashSet<>();
      for (Pending batch : run) {
        all.addAll(batch.commands);
        rules.addAll(batch.rules);
      }
      first.commands = all;
      first.rules = List.copyOf(rules);
      for (Pending later : run.subList(1, run.size())) {
        first.bytes += later.bytes;
        later.bytes = 0;
        ledger.finish(later);
      }
    }
    run.clear();
    commands = 0;
    next.shown(first, true);
  }
}
