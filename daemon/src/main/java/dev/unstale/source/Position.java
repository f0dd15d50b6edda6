package dev.unstale.source;

/** A place in the log. Only its own source can compare it with another. */
public interface Position {
  /** The stored form, which {@link ChangeLog#open} takes back. */
  String text();
}
