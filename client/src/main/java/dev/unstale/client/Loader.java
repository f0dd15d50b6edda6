package dev.unstale.client;

import org.jspecify.annotations.Nullable;

/**
 * Reads a value from the database. It must see what has been committed by the time it is called, so
 * not from inside a REPEATABLE READ transaction that is already open.
 */
@FunctionalInterface
public interface Loader<V, E extends Exception> {
  /** Null for "not found". An exception goes to the caller, and is never cached. */
  @Nullable V load() throws E;
}
