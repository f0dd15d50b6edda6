package dev.unstale.source;

import dev.unstale.mapping.Row;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row whose values are already text. Columns that the map lacks are absent. */
public record ValuesRow(Map<Integer, Optional<String>> values) implements Row {
  @Override
  public boolean has(int column) {
    return values.containsKey(column);
  }

  @Override
  public @Nullable String text(int column) {
    return values.getOrDefault(column, Optional.empty()).orElse(null);
  }

  /** How many characters it holds. */
  public long length() {
    return values.values().stream().mapToLong(value -> value.orElse("").length()).sum();
  }
}
