package dev.unstale.source.postgres;

import dev.unstale.source.Capture;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Received;
import dev.unstale.source.ReceivedWitness;
import dev.unstale.source.Transaction;
import dev.unstale.source.Upstream;
import dev.unstale.source.Witness;
import dev.unstale.source.jdbc.ClockSkew;
import dev.unstale.source.jdbc.Sql;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL primary whose slot a Debezium connector reads. Nothing is written to it. */
final class PostgresUpstream implements Upstream {
  /** The publication that Debezium makes when it is left to itself. */
  private static final String DEBEZIUMS = "dbz_publication";

  private final DatabaseConnection database;
  private final Server server;
  private final Sql sql;
  private final String name;
  private final @Nullable String publication;
  private final ClockSkew skew = new ClockSkew();

  PostgresUpstream(
      DatabaseConnection database,
      Server server,
      Sql sql,
      String name,
      @Nullable String publication) {
    this.database = database;
    this.server = server;
    this.sql = sql;
    this.name = name;
    this.publication = publication;
  }

  @Override
  public Capture capture(Set<String> tables, @Nullable String role) {
    return Pg.inOneSnapshot(
        sql,
        () -> {
          String chosen =
              publication != null
                  ? publication
                  : sql.text(
                      "SELECT coalesce((SELECT pubname FROM pg_publication WHERE pubname IN (?, ?) ORDER BY pubname = ? LIMIT 1), ?)",
                      name,
                      DEBEZIUMS,
                      DEBEZIUMS,
                      name);
          return new PostgresCapture(
              sql, server, new PostgresCatalog(sql, name, chosen, tables, role), name);
        });
  }

  /** A record has its transaction's id, so even a backlog's are known to have been visible. */
  @Override
  public Witness openWitness() {
    Sql session = server.connect();
    return new Witness() {
      @Override
      public Predicate<Transaction> look() {
        long asked = System.nanoTime();
        return session.one(
            "SELECT pg_current_snapshot(), age('3'::xid)",
            row -> {
              Predicate<Transaction> shows = PostgresWitness.snapshot(row.getString(1));
              int unassigned = 3 + row.getInt(2);
              // A commit with an id from the future was undone by a failover, and will never show.
              return each ->
                  (each.id() == Received.NO_ID || (int) each.id() - unassigned >= 0)
                      ? Received.before(each, asked)
                      : shows.test(each);
            });
      }

      @Override
      public void close() {
        session.close();
      }
    };
  }

  @Override
  public Witness openWitness(Database replica) {
    // Only what has been flushed is sent, to a replica as to the connector.
    return new ReceivedWitness(
        database.openWitness(replica),
        () ->
            new Transaction(
                PostgresWitness.NO_ID,
                new Lsn(Lsn.parse(sql.text("SELECT pg_current_wal_flush_lsn()")).value() - 1, 0),
                0,
                false));
  }

  @Override
  public long beat() {
    skew.measure(sql, PostgresStream.CLOCK);
    return skew.micros();
  }

  @Override
  public void close() {}
}
