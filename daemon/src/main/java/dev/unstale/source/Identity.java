package dev.unstale.source;

/**
 * Tells one database from another, and from its own past.
 *
 * @param origin the same on every replica and physical backup of the database
 * @param address where it was reached
 * @param history differs after a failover or a restore, either of which may have undone commits
 */
public record Identity(String origin, String address, String history) {
  /** A database restored from a dump has a new origin, and one behind a new name a new address. */
  public boolean isSameDatabase(Identity other) {
    return origin.equals(other.origin) || address.equals(other.address);
  }

  public boolean hasSameHistory(Identity other) {
    return origin.equals(other.origin) && history.equals(other.history);
  }
}
