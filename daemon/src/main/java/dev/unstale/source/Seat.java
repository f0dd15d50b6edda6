package dev.unstale.source;

/**
 * A daemon's place among those that share a log, until the log is next shared out.
 *
 * @param generation names this sharing out; empty for a log that is not shared
 * @param index from 0 to below {@code size}
 */
public record Seat(String generation, int index, int size) {
  public static final Seat ALONE = new Seat("", 0, 1);

  public boolean isShared() {
    return !generation.isEmpty();
  }

  /** The first decides where all resume, and takes over every sweep that is owed by then. */
  public boolean isFirst() {
    return index == 0;
  }
}
