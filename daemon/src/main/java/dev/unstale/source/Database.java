package dev.unstale.source;

/** A database that can be connected to. Its text form names it and holds no password. */
public interface Database {
  /** Connects to the primary. Everything that the connection opens is on that same server. */
  DatabaseConnection connect();

  /** Whether one daemon sees every change, and so can tell when a position has been passed. */
  default boolean canAwait() {
    return true;
  }
}
