package dev.unstale.source.postgres;

import dev.unstale.mapping.Starter;
import dev.unstale.source.Catalog;
import dev.unstale.source.ChangeLog;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Identity;
import dev.unstale.source.LookupConnection;
import dev.unstale.source.SourceException;
import dev.unstale.source.Upstream;
import dev.unstale.source.Witness;
import dev.unstale.source.jdbc.JdbcLookups;
import dev.unstale.source.jdbc.Sql;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The control connection to a PostgreSQL primary. */
final class PostgresConnection implements DatabaseConnection {
  static final String ORIGIN =
      "SELECT system_identifier || '/' || current_database() FROM pg_control_system()";

  private static final int OLDEST_VERSION = 15;

  private final Server server;
  private final Sql sql;
  private final String name;
  private final String address;
  private final String origin;

  private PostgresConnection(Server server, Sql sql, String name, String address) {
    this.server = server;
    this.sql = sql;
    this.name = name;
    this.address = address;
    this.origin = sql.text(ORIGIN);
  }

  static PostgresConnection open(Server server, String name, String address) {
    // A heartbeat must not wait for a standby, and a statement that waits for a lock makes the
    // application's statements wait behind it.
    Sql sql =
        server.connect(
            "synchronous_commit=local",
            "lock_timeout=1s",
            "default_transaction_read_only=off",
            "jit=off");
    return sql.orClose(
        () -> {
          int version = sql.with(connection -> connection.getMetaData().getDatabaseMajorVersion());
          if (version < OLDEST_VERSION) {
            throw new SourceException(
                "the database is PostgreSQL "
                    + version
                    + "; Unstale needs "
                    + OLDEST_VERSION
                    + " or later",
                true);
          }
          if (sql.holds("SELECT pg_is_in_recovery()")) {
            throw new SourceException(server + " is a standby; --database must reach the primary");
          }
          return new PostgresConnection(server, sql, name, address);
        });
  }

  @Override
  public Identity identity() {
    String timeline =
        sql.text(
            """
            SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8) || '/' || oid
            FROM pg_database WHERE datname = current_database()""");
    return new Identity(origin, address, timeline);
  }

  @Override
  public Catalog catalog(Set<String> tables, @Nullable String role) {
    return Pg.inOneSnapshot(sql, () -> new PostgresCatalog(sql, name, name, tables, role));
  }

  @Override
  public List<Starter.TableOutline> outline() {
    return Pg.inOneSnapshot(sql, () -> Outlines.read(sql));
  }

  @Override
  public void execute(String statement) {
    sql.execute(statement);
  }

  @Override
  public ChangeLog log() {
    return new PostgresLog(server, sql, name);
  }

  @Override
  public Witness openWitness() {
    return PostgresWitness.ofPrimary(server);
  }

  @Override
  public Witness openWitness(Database replica) {
    if (!(replica instanceof PostgresDatabase standby)) {
      throw new SourceException("a replica must be PostgreSQL too; check --replica", true);
    }
    return PostgresWitness.ofReplica(standby.firstServer(), origin);
  }

  @Override
  public LookupConnection openLookups() {
    // Where a policy would hide rows, the lookup must fail instead of missing their keys.
    Sql session =
        server.connect(
            "default_transaction_read_only=on",
            "row_security=off",
            "statement_timeout=" + LookupConnection.TIMEOUT.toMillis());
    return new JdbcLookups(
        session,
        // Untyped, so that the server reads the text as whatever the query compares it with.
        (statement, index, text, type) -> statement.setObject(index, text, java.sql.Types.OTHER),
        (row, index, type) -> row.getString(index));
  }

  @Override
  public Upstream upstream(@Nullable String publication) {
    return new PostgresUpstream(this, server, sql, name, publication);
  }

  @Override
  public void close() {
    sql.close();
  }
}
