package dev.unstale.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;

/** A database on a throwaway server. */
public interface SqlDatabase extends AutoCloseable {
  /** For the daemon, as a user who may do anything. */
  String url();

  int port();

  String database();

  Connection connect();

  /** A fresh database on this server. Closing it drops it, and leaves the server. */
  SqlDatabase newDatabase();

  /** Starts a replica of this server, and returns this database on it. */
  SqlDatabase replica(String... settings);

  /** Makes a replica take writes. */
  void promote();

  /** An orderly shutdown. */
  void stop();

  /** Ends the server so that its next start goes through crash recovery. */
  void crash();

  /** Starts the server again on the same port and data, after stopping it if it is up. */
  void restart();

  @Override
  void close();

  /** Runs statements on a connection of their own, in autocommit. */
  default void sql(String statements) {
    Attempt.run(
        () -> {
          try (Connection connection = connect();
              Statement statement = connection.createStatement()) {
            statement.execute(statements);
          }
        });
  }

  /** The first column of the first row, null for NULL. Fails if there is no row. */
  default String query(String select) {
    return Attempt.get(
        () -> {
          try (Connection connection = connect();
              Statement statement = connection.createStatement();
              ResultSet rows = statement.executeQuery(select)) {
            if (!rows.next()) {
              throw new IllegalStateException("no row from " + select);
            }
            return rows.getString(1);
          }
        });
  }
}
