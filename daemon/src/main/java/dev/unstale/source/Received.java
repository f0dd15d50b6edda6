package dev.unstale.source;

/**
 * Stands in for the position of a relayed change, whose record does not say where it committed.
 *
 * @param part the partition where it was read, in a run of records that starts at {@code offset}
 */
public record Received(long nanoTime, String part, long offset) implements Spot {
  /** The id of a transaction that its server cannot be asked about. */
  public static final long NO_ID = -1;

  /** A stand-in for everything received so far. */
  public static Transaction now() {
    return new Transaction(NO_ID, new Received(System.nanoTime(), "", 0), 0, false);
  }

  public static boolean before(Transaction transaction, long nanoTime) {
    return ((Received) transaction.position()).nanoTime - nanoTime < 0;
  }

  @Override
  public String place(long at) {
    return part + " from offset " + at;
  }

  @Override
  public String text() {
    return place(offset);
  }
}
