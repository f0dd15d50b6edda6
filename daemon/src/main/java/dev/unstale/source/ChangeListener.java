package dev.unstale.source;

import dev.unstale.mapping.RowChange;

/**
 * Receives committed transactions in order, on the reader's thread. Blocking holds the log back.
 */
public interface ChangeListener {
  void begin(Transaction transaction);

  /** The rows are indexed by the logged table's columns. */
  void change(LoggedTable table, RowChange change);

  /** Any of the table's rows may have changed. The cause reads on from a rule's name. */
  void unknown(LoggedTable table, String cause);

  /** A commit of the daemon's own, to measure the lag by where the log's times are too coarse. */
  void probe(Transaction timed);

  /**
   * Whether the transaction being read was committed so long ago that throughput is what counts.
   */
  boolean isFarBehind();

  /** Every change up to {@code end} has been delivered. */
  void commit(Position end);

  /** Changes up to and including {@code upTo} may have been missed, in any table. */
  void gap(String cause, Transaction upTo);
}
