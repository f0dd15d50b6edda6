package dev.unstale.source;

import java.util.function.Predicate;

/**
 * A connection to a server that readers use. A commit is in the log before they can see it, and
 * only the server can tell when that changes.
 */
public interface Witness extends AutoCloseable {
  /** Which transactions a query that starts from now on will see. */
  Predicate<Transaction> look();

  @Override
  void close();
}
