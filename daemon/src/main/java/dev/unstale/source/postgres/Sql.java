package dev.unstale.source.postgres;

import dev.unstale.source.SourceException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;

/**
 * A JDBC connection with the checked exceptions translated. Calls from several threads queue up.
 */
final class Sql implements AutoCloseable {
  private final Connection connection;

  /** Reads the current row of a result. */
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Works on the connection itself. */
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  Sql(Connection connection) {
    this.connection = connection;
  }

  synchronized <T> T with(Work<T> work) {
    try {
      return work.on(connection);
    } catch (SQLException e) {
      throw translate(e);
    }
  }

  <T> List<T> list(String query, Reader<T> reader, Object... parameters) {
    return with(
        on -> {
          try (PreparedStatement statement = on.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
              statement.setObject(i + 1, parameters[i]);
            }
            List<T> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
              while (result.next()) {
                rows.add(reader.read(result));
              }
            }
            return rows;
          }
        });
  }

  <T> T one(String query, Reader<T> reader, Object... parameters) {
    return list(query, reader, parameters).get(0);
  }

  /** The first column of the first row, with NULL as the empty text. */
  String text(String query, Object... parameters) {
    return one(query, row -> Objects.toString(row.getString(1), ""), parameters);
  }

  void execute(String text) {
    with(
        on -> {
          try (Statement statement = on.createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.execute(text);
          }
        });
  }

  /** Runs queries that must all see the same moment. */
  synchronized <T> T inOneSnapshot(Supplier<T> queries) {
    execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    try {
      return queries.get();
    } finally {
      execute("ROLLBACK");
    }
  }

  static SourceException translate(Throwable failure) {
    SQLException error = sqlErrorIn(failure);
    if (error == null) {
      return new SourceException("the database's stream ended: " + failure.getMessage());
    }
    String state = Objects.toString(error.getSQLState(), "08");
    String message = messageOf(error);
    // 28: not authorised. 3D: no such database. 08004: the two sides agree on no way to sign in.
    boolean tls =
        state.startsWith("08") && (message.contains("SSL") || message.contains("hostname"));
    if (state.startsWith("28") || state.startsWith("3D") || state.equals("08004") || tls) {
      return new SourceException(
          "the database refuses the connection: " + message + "; check its URL", true);
    }
    return new SourceException(
        (state.startsWith("08") ? "the database is unreachable: " : "the database says: ")
            + message);
  }

  static @Nullable SQLException sqlErrorIn(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException error) {
        return error;
      }
    }
    return null;
  }

  /** The first line only: the details may quote rows. */
  static String messageOf(SQLException error) {
    if (error instanceof PSQLException server && server.getServerErrorMessage() != null) {
      return String.valueOf(server.getServerErrorMessage().getMessage());
    }
    return String.valueOf(error.getMessage()).split("\\.? Check that|\\.?\\R|\\.$", 2)[0];
  }

  static List<String> texts(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  static long[] array(Collection<Long> numbers) {
    return numbers.stream().mapToLong(Long::longValue).toArray();
  }

  static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** Does not wait for a call that is under way, and makes it fail. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      // The socket is closed either way.
    }
  }
}
