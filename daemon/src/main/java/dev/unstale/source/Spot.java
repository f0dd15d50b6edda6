package dev.unstale.source;

/** The position of one transaction: an offset into a part of the log. */
public interface Spot extends Position {
  /** The file or partition. It is empty if the log is all one. */
  String part();

  long offset();

  /** An offset into the same part, as the server's own tools show it. */
  String place(long offset);
}
