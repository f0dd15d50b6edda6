package dev.unstale.source;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Lookup;
import dev.unstale.mapping.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The mapped tables at one moment, and what the database lacks to serve rules on them. */
public interface Catalog {
  /** Finds a table by the name that a mapping gives it. */
  Optional<Table> table(String name);

  /** Says why {@link #table} found nothing, and what to do. */
  String whyMissing(String name);

  /** The mapped tables that show this logged table's rows: itself, or those it is a part of. */
  List<Table> tablesOf(LoggedTable logged);

  /** Whether the catalog accounts for this logged table, mapped or not. */
  boolean knows(LoggedTable logged);

  /** Whether the table's rows are in other tables, which can come and go. */
  boolean hasParts(Table table);

  /**
   * What the log does not tell about a table, in a form to store and to compare later.
   *
   * @param earlier the table's last facts, some of which are carried forward
   */
  Map<String, String> facts(Table table, Map<String, String> earlier);

  /** Says how the table's data may have changed, unlogged, since it had those facts. */
  Optional<String> changeSince(Table table, Map<String, String> earlier);

  /**
   * The columns of a lookup's result.
   *
   * @throws InvalidLookup if the database rejects the query
   */
  List<Column> describe(Lookup lookup) throws InvalidLookup;

  /** What streaming needs of the server and the user, whatever the rules. */
  List<Requirement> requirements();

  /**
   * What a rule needs that reads these columns, and of some their old values too. Statements must
   * run in this order.
   */
  List<Requirement> requirements(Table table, Set<String> columns, Set<String> oldColumns);

  /** What a lookup needs before it can be described or run. */
  List<Requirement> requirements(Lookup lookup);

  /** A name as the database's SQL quotes it. */
  String quote(String identifier);

  /** Asks the database whether anything here has changed. */
  boolean isOutdated();

  /** The database's reason for rejecting a lookup. */
  final class InvalidLookup extends Exception {
    public InvalidLookup(String message) {
      super(message);
    }
  }
}
