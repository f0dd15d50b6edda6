package dev.unstale.pipeline;

import dev.unstale.source.Transaction;
import dev.unstale.source.Witness;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one server was seen to show, and the batches that wait for it. */
final class Sightings {
  private static final int REMEMBERED = 100;

  private final Deque<Sighting> history = new ArrayDeque<>();
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private final boolean inLogOrder;

  /** {@code at} is after the server answered, so whatever it showed was visible by then. */
  record Sighting(Predicate<Transaction> shows, long at) {
    static Sighting by(Witness witness) {
      return new Sighting(witness.look(), System.nanoTime());
    }
  }

  /** Told of a batch and the earliest time at which the server is known to have shown it. */
  interface Listener {
    void shown(Pending batch, long at);
  }

  /**
   * {@code inLogOrder}: a replica shows commits in order, but on the primary one can be overtaken.
   */
  Sightings(boolean inLogOrder) {
    this.inLogOrder = inLogOrder;
  }

  void await(Pending batch) {
    waiting.add(batch);
  }

  @Nullable Pending oldestWaiting() {
    return waiting.peek();
  }

  /** Old sightings are kept: they prove that a backlog has long been visible and needs one pass. */
  void add(Sighting sighting) {
    if (history.size() == REMEMBERED) {
      history.removeLast();
    }
    history.add(sighting);
  }

  void forgetFinished() {
    waiting.removeIf(batch -> batch.finished);
  }

  void check(Listener listener) {
    for (Iterator<Pending> batches = waiting.iterator(); batches.hasNext(); ) {
      Pending batch = batches.next();
      Sighting first = batch.finished ? null : firstToShow(batch);
      if (first != null || batch.finished) {
        batches.remove();
      } else if (inLogOrder) {
        return;
      }
      if (first != null) {
        listener.shown(batch, first.at());
      }
    }
  }

  private @Nullable Sighting firstToShow(Pending batch) {
    if (history.isEmpty() || !shows(history.getLast(), batch)) {
      return null;
    }
    // Later batches hold later commits, so a sighting too old for this one is of no more use.
    while (!shows(history.getFirst(), batch)) {
      history.removeFirst();
    }
    return history.getFirst();
  }

  private static boolean shows(Sighting sighting, Pending batch) {
    for (Transaction transaction : batch.transactions) {
      if (!sighting.shows().test(transaction)) {
        return false;
      }
    }
    return true;
  }
}
