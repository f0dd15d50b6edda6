package dev.unstale.mapping;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of an example. A column that it has no value for is one that the log did not carry. */
record SampleRow(List<Column> columns, Map<String, @Nullable String> values) implements Row {
  @Override
  public boolean has(int column) {
    return values.containsKey(columns.get(column).name());
  }

  @Override
  public @Nullable String text(int column) {
    return values.get(columns.get(column).name());
  }
}
