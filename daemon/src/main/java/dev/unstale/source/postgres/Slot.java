package dev.unstale.source.postgres;

import dev.unstale.source.SourceException;
import dev.unstale.source.jdbc.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** A replication slot, as {@code pg_replication_slots} shows it. */
record Slot(String name, Sql sql) {
  private static final Duration CREATION_TIMEOUT = Duration.ofSeconds(30);

  /**
   * Errors that the slot would meet at the same place for ever: the publication did not exist when
   * a change was made, the WAL is gone or damaged, or a value cannot be converted to UTF-8 or is
   * too large to send.
   */
  private static final Set<String> UNDECODABLE =
      Set.of("42704", "58P01", "XX001", "22P05", "22021", "54000", "XX000");

  /**
   * @param ours whether it is a pgoutput slot of this database
   * @param lost whether the server has discarded WAL that it needs
   * @param kept where its WAL starts, which an open transaction holds back whatever is confirmed
   */
  record State(boolean ours, boolean active, boolean lost, Lsn kept, Lsn confirmed, Lsn current) {
    long bytesSince(Lsn place) {
      return lost ? 0 : Math.max(0, current.value() - place.value());
    }
  }

  Optional<State> state() {
    Optional<State> state =
        sql.first(
            """
                SELECT coalesce(database = current_database() AND plugin = 'pgoutput', false), active,
                       NOT active AND (wal_status IS NULL OR wal_status = 'lost'),
                       coalesce(restart_lsn, pg_current_wal_lsn()),
                       coalesce(confirmed_flush_lsn, pg_current_wal_lsn()), pg_current_wal_lsn()
                FROM pg_replication_slots WHERE slot_name = ?""",
            row ->
                new State(
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    Lsn.parse(row.getString(4)),
                    Lsn.parse(row.getString(5)),
                    Lsn.parse(row.getString(6))),
            name);
    if (state.isPresent() && !state.get().ours()) {
      throw new SourceException(
          "the replication slot \""
              + name
              + "\" belongs to another database or program on this server; choose another --name",
          true);
    }
    return state;
  }

  /**
   * Waits for the transactions that are open now. It is no failover slot: a failover is swept
   * anyway, and one left on the old primary would stop the synchronisation of all the others.
   */
  void create() {
    sql.with(
        connection -> {
          int usual = connection.getNetworkTimeout();
          connection.setNetworkTimeout(
              Runnable::run, (int) CREATION_TIMEOUT.plus(Server.SILENCE).toMillis());
          try (PreparedStatement create =
              connection.prepareStatement(
                  "SET LOCAL lock_timeout = 0; SELECT pg_create_logical_replication_slot(?, 'pgoutput')")) {
            create.setQueryTimeout((int) CREATION_TIMEOUT.toSeconds());
            create.setString(1, name);
            create.execute();
          } catch (SQLException e) {
            if ("57014".equals(e.getSQLState())) {
              throw new SourceException(
                  "the replication slot cannot be created until a long transaction has ended; see pg_stat_activity");
            }
            throw e;
          }
          connection.setNetworkTimeout(Runnable::run, usual);
          return name;
        });
  }

  static boolean cannotGetPast(SQLException error) {
    return UNDECODABLE.contains(String.valueOf(error.getSQLState()));
  }

  /** Fails while a daemon uses it. */
  void drop() {
    sql.text("SELECT pg_drop_replication_slot(?)", name);
  }

  /** Moves it on without a stream. Fails while a daemon uses it. */
  void advance(Lsn to) {
    sql.text("SELECT pg_replication_slot_advance(?, ?::pg_lsn)", name, to.place(to.value()));
  }

  /** Waits a little for the server to notice that a stream has been closed. */
  void awaitIdle() {
    for (int tries = 0; tries < 40 && state().filter(State::active).isPresent(); tries++) {
      sql.text("SELECT pg_sleep(0.05)");
    }
  }
}
