package dev.unstale.mapping;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row whose values are at hand. It lacks the columns past the end of the list. */
public record TextRow(List<@Nullable String> values) implements Row {
  @Override
  public boolean has(int column) {
    return column < values.size();
  }

  @Override
  public @Nullable String text(int column) {
    return values.get(column);
  }
}
