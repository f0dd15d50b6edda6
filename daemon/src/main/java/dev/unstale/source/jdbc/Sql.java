package dev.unstale.source.jdbc;

import dev.unstale.source.SourceException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;

/**
 * A JDBC connection with the checked exceptions translated. Calls from several threads queue up.
 */
public final class Sql implements AutoCloseable {
  private static final int TOO_MANY_CONNECTIONS = 1040;

  private final Connection connection;

  /** Reads the current row of a result. */
  public interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Works on the connection itself. */
  public interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  private Sql(Connection connection) {
    this.connection = connection;
  }

  /** Goes to the driver directly, so that the other drivers are never loaded. */
  public static Sql connect(java.sql.Driver driver, String url, Properties properties) {
    try {
      return new Sql(driver.connect(url, properties));
    } catch (SQLException e) {
      throw translate(e);
    }
  }

  /** Builds something on this connection, and closes the connection if that fails. */
  public <T> T orClose(Supplier<T> build) {
    try {
      return build.get();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Whether a query's one value is true. */
  public boolean holds(String query, Object... parameters) {
    return one(query, row -> row.getBoolean(1), parameters);
  }

  public synchronized <T> T with(Work<T> work) {
    try {
      return work.on(connection);
    } catch (SQLException e) {
      throw translate(e);
    }
  }

  public <T> List<T> list(String query, Reader<T> reader, Object... parameters) {
    return with(
        on -> {
          try (PreparedStatement statement = prepare(on, query, parameters)) {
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

  public <T> T one(String query, Reader<T> reader, Object... parameters) {
    return list(query, reader, parameters).get(0);
  }

  /** The first column of the first row, with NULL as the empty text. */
  public String text(String query, Object... parameters) {
    return one(query, row -> Objects.toString(row.getString(1), ""), parameters);
  }

  public void update(String text, Object... parameters) {
    with(
        on -> {
          try (PreparedStatement statement = prepare(on, text, parameters)) {
            return statement.executeUpdate();
          }
        });
  }

  private static PreparedStatement prepare(Connection on, String text, Object[] parameters)
      throws SQLException {
    PreparedStatement statement = on.prepareStatement(text);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  /** Sets how long the server may stay silent during a call. */
  public void setTimeout(Duration timeout) {
    with(
        on -> {
          on.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
          return timeout;
        });
  }

  public void execute(String text) {
    with(
        on -> {
          try (Statement statement = on.createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.execute(text);
          }
        });
  }

  /** For the failure of a stream, which may as well come from the daemon's own work on its rows. */
  public static RuntimeException translateUnlessOurs(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return sqlErrorIn(cause) == null && cause instanceof RuntimeException own
        ? own
        : translate(cause);
  }

  public static SourceException translate(Throwable failure) {
    SQLException error = sqlErrorIn(failure);
    if (error == null) {
      return new SourceException("the database's stream ended: " + failure.getMessage());
    }
    String state = Objects.toString(error.getSQLState(), "08");
    String message = messageOf(error);
    // 28: not authorised. 3D: no such database. 08004: the two sides agree on no way to sign in.
    // MySQL tells a database that is missing or forbidden only by its own codes.
    boolean denied =
        state.startsWith("28")
            || state.startsWith("3D")
            || (state.equals("08004") && error.getErrorCode() != TOO_MANY_CONNECTIONS)
            || Set.of(1044, 1049).contains(error.getErrorCode());
    boolean tls =
        Stream.of(
                "PKIX",
                "hostname",
                "support SSL",
                "ssl not enabled",
                "certificate",
                "Invalid sslmode")
            .anyMatch(message::contains);
    if (denied || tls) {
      String mend =
          message.contains("password")
              ? "; check the password in its URL, or in --database-password-file"
              : "; check its URL";
      return new SourceException("the database refuses the connection: " + message + mend, true);
    }
    return new SourceException(
        (state.startsWith("08") ? "the database is unreachable: " : "the database says: ")
            + message);
  }

  public static @Nullable SQLException sqlErrorIn(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException error) {
        return error;
      }
    }
    return null;
  }

  /** The first line only: the details may quote rows. */
  public static String messageOf(SQLException error) {
    if (error instanceof PSQLException server && server.getServerErrorMessage() != null) {
      return String.valueOf(server.getServerErrorMessage().getMessage());
    }
    return String.valueOf(error.getMessage())
        .replaceFirst("^\\(conn=-?\\d+\\) ", "")
        .split("\\.? Check that|\\.?\\R|\\.$", 2)[0];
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
