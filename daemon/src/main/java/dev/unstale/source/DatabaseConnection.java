package dev.unstale.source;

import dev.unstale.mapping.Starter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connection to the primary, for the daemon of one name. Calls fail with SourceException. */
public interface DatabaseConnection extends AutoCloseable {
  Identity identity();

  /**
   * Reads the catalog's account of some tables, named as mappings name them.
   *
   * @param role the user that the daemon runs as, or null for this connection's
   */
  Catalog catalog(Set<String> tables, @Nullable String role);

  /** Every table that could be mapped, for a first mapping file. */
  List<Starter.TableOutline> outline();

  /** Runs one statement of a {@link Requirement}, without making other sessions wait for long. */
  void execute(String statement);

  ChangeLog log();

  Witness openWitness();

  /** Connects to a read replica of this database. Any thread may call this. */
  Witness openWitness(Database replica);

  LookupConnection openLookups();

  /**
   * This database, for a daemon that gets its changes from a connector.
   *
   * @param publication the connector's, on PostgreSQL, if the user has named it
   */
  Upstream upstream(@Nullable String publication);

  /** The settings of a connector that would relay the tables last asked about, if one is needed. */
  default Map<String, String> connector() {
    return Map.of();
  }

  @Override
  void close();
}
