package dev.unstale.source.postgres;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Lookup;
import dev.unstale.mapping.Row;
import dev.unstale.source.LookupConnection;
import dev.unstale.source.SourceException;
import dev.unstale.source.ValuesRow;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs lookups in a session that cannot write, and that fails where a policy would hide rows. */
final class PostgresLookups implements LookupConnection {
  private final Sql sql;

  PostgresLookups(Server server) {
    this.sql =
        server.connect(
            "default_transaction_read_only=on",
            "row_security=off",
            "statement_timeout=" + TIMEOUT.toMillis());
  }

  @Override
  public List<Row> run(Lookup lookup, List<@Nullable String> parameters, List<Column> columns) {
    return sql.with(
        connection -> {
          connection.setNetworkTimeout(
              Runnable::run, (int) TIMEOUT.plus(Server.SILENCE).toMillis());
          try (PreparedStatement statement = connection.prepareStatement(lookup.sql())) {
            statement.setMaxRows(MAX_ROWS + 1);
            for (int i = 0; i < parameters.size(); i++) {
              // Untyped, so that the server reads the text as whatever the query compares it with.
              statement.setObject(i + 1, parameters.get(i), Types.OTHER);
            }
            try (ResultSet result = statement.executeQuery()) {
              return rows(result, columns);
            }
          } catch (SQLException e) {
            // The server's message may quote a parameter.
            throw new SourceException(
                "57014".equals(e.getSQLState())
                    ? "its lookup took over " + TIMEOUT.toSeconds() + " s"
                    : "its lookup failed with SQLSTATE " + e.getSQLState());
          }
        });
  }

  private static List<Row> rows(ResultSet result, List<Column> columns) throws SQLException {
    int[] indexes = new int[columns.size()];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = result.findColumn(columns.get(i).name());
    }
    List<Row> rows = new ArrayList<>();
    while (result.next()) {
      Map<Integer, Optional<String>> values = new HashMap<>();
      for (int i = 0; i < indexes.length; i++) {
        values.put(i, Optional.ofNullable(result.getString(indexes[i])));
      }
      rows.add(new ValuesRow(values));
    }
    if (rows.size() > MAX_ROWS) {
      throw new SourceException("its lookup returned over " + MAX_ROWS + " rows");
    }
    return rows;
  }

  @Override
  public void close() {
    sql.close();
  }
}
