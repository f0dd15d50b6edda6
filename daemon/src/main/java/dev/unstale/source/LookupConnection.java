package dev.unstale.source;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Lookup;
import dev.unstale.mapping.Row;
import dev.unstale.mapping.SqlType;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs lookups, read-only and one at a time. */
public interface LookupConnection extends AutoCloseable {
  Duration TIMEOUT = Duration.ofSeconds(5);
  int MAX_ROWS = 10_000;

  /** A lookup, with the types of its parameters and the columns that its result must have. */
  record Query(Lookup lookup, List<SqlType> parameterTypes, List<Column> columns) {}

  /**
   * The query's rows.
   *
   * @throws SourceException if it fails, takes too long or returns too many rows
   */
  List<Row> run(Query query, List<@Nullable String> parameters);

  @Override
  void close();
}
