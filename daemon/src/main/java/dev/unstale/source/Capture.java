package dev.unstale.source;

import dev.unstale.mapping.RowChange;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One reading of the catalog, with what it takes to read Debezium's records by it. */
public interface Capture {
  /**
   * Its requirements are those of a connector's reader, not of the log's.
   *
   * @param first whether this daemon is the one that sweeps for what concerns the whole group
   */
  Catalog catalog(BooleanSupplier first);

  /** Nothing if there is no such table, and one without columns if no rule depends on it. */
  Optional<CapturedTable> table(String schema, String name);

  /** Gives the listener what a change causes in other tables without a record of its own. */
  default void cascade(LoggedTable table, RowChange change, ChangeListener listener) {}

  /** Tells the listener that any row of a table may have changed, with all that this can cause. */
  default void unknown(LoggedTable table, String cause, ChangeListener listener) {
    listener.unknown(table, cause);
  }

  /** Tells the listener of the tables whose data a statement in the log may have changed. */
  default void statement(String database, String statement, ChangeListener listener) {}

  /** The tables that the connector must capture. */
  Collection<CapturedTable> tables();

  /** The connector's settings that depend on the database. */
  Map<String, String> connector(String topicPrefix);
}
