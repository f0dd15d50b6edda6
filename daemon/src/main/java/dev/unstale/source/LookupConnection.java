package dev.unstale.source;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Lookup;
import dev.unstale.mapping.Row;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs lookups, read-only and one at a time. */
public interface LookupConnection extends AutoCloseable {
  Duration TIMEOUT = Duration.ofSeconds(5);
  int MAX_ROWS = 10_000;

  /**
   * The query's rows, which must have these columns.
   *
   * @throws SourceException if it fails, takes too long or returns too many rows
   */
  List<Row> run(Lookup lookup, List<@Nullable String> parameters, List<Column> columns);

  @Override
  void close();
}
