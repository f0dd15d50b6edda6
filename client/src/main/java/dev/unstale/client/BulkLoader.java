package dev.unstale.client;

import java.util.List;
import java.util.Map;

/** Reads several values from the database at once, under the same rule as a {@link Loader}. */
@FunctionalInterface
public interface BulkLoader<V, E extends Exception> {
  /** A key that the result lacks counts as "not found". */
  Map<Key, V> load(List<Key> keys) throws E;
}
