package dev.unstale.source.postgres;

import dev.unstale.source.Received;
import dev.unstale.source.SourceException;
import dev.unstale.source.Transaction;
import dev.unstale.source.Witness;
import dev.unstale.source.jdbc.Sql;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Asks the primary which transactions its snapshot shows, or a replica how far it has replayed. */
final class PostgresWitness implements Witness {
  /** The id of a stand-in for commits that the primary is known to show. */
  static final long NO_ID = Received.NO_ID;

  private final Sql sql;
  private final boolean replica;

  private PostgresWitness(Sql sql, boolean replica) {
    this.sql = sql;
    this.replica = replica;
  }

  static Witness ofPrimary(Server server) {
    return new PostgresWitness(server.connect(), false);
  }

  static Witness ofReplica(Server server, String origin) {
    Sql sql = server.connect();
    return sql.orClose(
        () -> {
          if (!sql.text(PostgresConnection.ORIGIN).equals(origin)) {
            throw new SourceException(
                server + " is not a physical replica of the database; check --replica", true);
          }
          return new PostgresWitness(sql, true);
        });
  }

  @Override
  public Predicate<Transaction> look() {
    if (!replica) {
      return snapshot(sql.text("SELECT pg_current_snapshot()"));
    }
    // After a failover, the address of a replica may be the primary's.
    String replayed =
        sql.text(
            "SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END");
    long lsn = Lsn.parse(replayed).value();
    // A transaction's position is where its commit record starts, and replay stops between records.
    return transaction -> ((Lsn) transaction.position()).value() < lsn;
  }

  /** Reads {@code xmin:xmax:running,…}. The log has only the low 32 bits of an id, which wrap. */
  static Predicate<Transaction> snapshot(String text) {
    String[] parts = text.split(":", -1);
    int next = (int) Long.parseLong(parts[1]);
    int[] running =
        Pattern.compile(",")
            .splitAsStream(parts[2])
            .filter(id -> !id.isEmpty())
            .mapToInt(id -> (int) Long.parseLong(id))
            .sorted()
            .toArray();
    return transaction -> {
      int id = (int) transaction.id();
      return transaction.id() == NO_ID || (id - next < 0 && Arrays.binarySearch(running, id) < 0);
    };
  }

  @Override
  public void close() {
    sql.close();
  }
}
