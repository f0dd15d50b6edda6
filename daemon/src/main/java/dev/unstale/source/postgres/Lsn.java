package dev.unstale.source.postgres;

import dev.unstale.source.Received;
import dev.unstale.source.Spot;
import dev.unstale.source.Transaction;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A place in the WAL.
 *
 * @param committedAtMicros the time of the commit that ends here, or 0. A restored database writes
 *     other commits at the same places, and this tells them apart.
 */
record Lsn(long value, long committedAtMicros) implements Spot {
  static Lsn parse(String text) {
    String[] parts = text.split("@", 2);
    return new Lsn(
        LogSequenceNumber.valueOf(parts[0]).asLong(),
        parts.length > 1 ? Long.parseLong(parts[1]) : 0);
  }

  /** A stand-in for the commits before this place, which the primary is taken to show. */
  Transaction standIn() {
    return new Transaction(Received.NO_ID, new Lsn(value - 1, 0), 0, false);
  }

  @Override
  public String part() {
    return "";
  }

  @Override
  public long offset() {
    return value;
  }

  @Override
  public String place(long at) {
    return LogSequenceNumber.valueOf(at).asString();
  }

  @Override
  public String text() {
    return place(value) + "@" + committedAtMicros;
  }
}
