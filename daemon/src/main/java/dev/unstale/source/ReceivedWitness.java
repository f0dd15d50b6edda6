package dev.unstale.source;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Vouches for relayed changes by when they were {@link Received}. A change was in the primary's log
 * by then, so a server shows it once it shows everything up to an end of the log taken later.
 */
public final class ReceivedWitness implements Witness {
  private static final int MAX_ENDS = 1000;

  private final Witness server;
  private final Supplier<Transaction> endOfLog;
  private final Deque<End> unshown = new ArrayDeque<>();
  private @Nullable End shown;

  private record End(long askedAt, Transaction standIn) {}

  public ReceivedWitness(Witness server, Supplier<Transaction> endOfLog) {
    this.server = server;
    this.endOfLog = endOfLog;
  }

  @Override
  public Predicate<Transaction> look() {
    if (unshown.size() == MAX_ENDS) {
      unshown.removeLast();
    }
    unshown.add(new End(System.nanoTime(), endOfLog.get()));
    Predicate<Transaction> shows = server.look();
    while (!unshown.isEmpty() && shows.test(unshown.element().standIn())) {
      shown = unshown.remove();
    }
    End end = shown;
    return transaction -> end != null && Received.before(transaction, end.askedAt());
  }

  @Override
  public void close() {
    server.close();
  }
}
