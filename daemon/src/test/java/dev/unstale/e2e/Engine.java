package dev.unstale.e2e;

import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.MySql;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Wait;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The databases that the tests run on, and the few things that each must be asked differently. */
enum Engine {
  POSTGRESQL,
  MYSQL,
  MARIADB;

  private static final Map<Engine, SqlDatabase> SHARED = new ConcurrentHashMap<>();

  SqlDatabase start(String... settings) {
    return this == POSTGRESQL
        ? Postgres.start(settings)
        : MySql.start(MySql.Flavour.valueOf(name()), settings);
  }

  /** For tests that neither stop the server nor change its settings. It ends with the JVM. */
  SqlDatabase shared() {
    return SHARED.computeIfAbsent(
        this,
        engine ->
            start(this == POSTGRESQL ? "max_slot_wal_keep_size=1GB" : "binlog-row-metadata=FULL"));
  }

  void pauseReplay(SqlDatabase replica) {
    replica.sql(this == POSTGRESQL ? "SELECT pg_wal_replay_pause()" : "STOP REPLICA SQL_THREAD");
    Wait.until(
        () ->
            this != POSTGRESQL
                || replica.query("SELECT pg_get_wal_replay_pause_state()").equals("paused"),
        "not paused");
  }

  void resumeReplay(SqlDatabase replica) {
    replica.sql(this == POSTGRESQL ? "SELECT pg_wal_replay_resume()" : "START REPLICA SQL_THREAD");
  }

  static String endOfLog(SqlDatabase database) {
    if (!(database instanceof MySql server)) {
      return database.query("SELECT pg_current_wal_insert_lsn()");
    }
    return Attempt.get(
        () -> {
          try (Connection connection = server.connect();
              Statement statement = connection.createStatement();
              ResultSet row =
                  statement.executeQuery(
                      server.flavour() == MySql.Flavour.MYSQL
                          ? "SHOW BINARY LOG STATUS"
                          : "SHOW MASTER STATUS")) {
            row.next();
            return row.getString(1) + ":" + row.getLong(2);
          }
        });
  }

  /** A number that grows with an LSN, or with a binlog's file and offset. */
  static long order(String position) {
    String[] parts = position.replaceFirst(".*\\.", "").split("[/:]", 2);
    int radix = position.contains("/") ? 16 : 10;
    return Long.parseLong(parts[0], radix) << 32 | Long.parseLong(parts[1], radix);
  }
}
