package dev.unstale.pipeline;

import dev.unstale.source.Position;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The batches in log order, and the position up to which all are finished. The passes' thread keeps
 * it; any thread may read the position.
 */
final class Ledger {
  private final Deque<Pending> batches = new ArrayDeque<>();
  private final Budget budget;
  private volatile @Nullable Position position;
  private int finishedSinceThinning;

  Ledger(Budget budget) {
    this.budget = budget;
  }

  void add(Pending batch) {
    batches.add(batch);
    if (batch.parent != null) {
      batch.parent.debts++;
    }
  }

  /** Pays one of the batch's debts. */
  void pay(Pending batch) {
    if (--batch.debts == 0) {
      finish(batch);
    }
  }

  /** Ends the batch whatever it still owes, because a sweep has taken that over. */
  void finish(Pending batch) {
    if (batch.finished) {
      return;
    }
    batch.finish();
    finishedSinceThinning++;
    budget.free(batch.bytes);
    if (batch.parent != null) {
      pay(batch.parent);
    }
  }

  void advance() {
    while (!batches.isEmpty() && batches.element().finished) {
      Position end = batches.remove().end;
      budget.free(Pending.OWN_BYTES);
      if (end != null) {
        position = end;
      }
    }
    if (finishedSinceThinning > batches.size() / 2) {
      thin();
    }
  }

  /** Of finished batches in a row, only the last is a place where the position can stop. */
  private void thin() {
    finishedSinceThinning = 0;
    for (int left = batches.size(); left > 0; left--) {
      Pending batch = batches.remove();
      if (batch.finished
          && left > 1
          && batches.element().finished
          && batches.element().end != null) {
        budget.free(Pending.OWN_BYTES);
      } else {
        batches.add(batch);
      }
    }
  }

  Stream<Pending> unfinished() {
    return batches.stream().filter(batch -> !batch.finished);
  }

  @Nullable Pending oldest() {
    return batches.peek();
  }

  @Nullable Position position() {
    return position;
  }
}
