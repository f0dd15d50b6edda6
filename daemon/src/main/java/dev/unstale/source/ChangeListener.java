package dev.unstale.source;

import dev.unstale.mapping.RowChange;

/**
 * Receives committed transactions in order, on the reader's thread. Blocking holds the log back.
 */
public interface ChangeListener {
  void begin(Transaction transaction);

  /** The rows are indexed by the logged table's columns. */
  void change(LoggedTable table, RowChange change);

  void truncate(LoggedTable table);

  /** Every change up to {@code end} has been delivered. */
  void commit(Position end);

  /** Changes up to and including {@code upTo} may have been missed, in any table. */
  void gap(String cause, Transaction upTo);
}
