package dev.unstale.mapping;

import org.jspecify.annotations.Nullable;

/** The first {@code width} columns of one row, followed by those of another. */
record JoinedRow(Row left, int width, Row right) implements Row {
  @Override
  public boolean has(int column) {
    return column < width ? left.has(column) : right.has(column - width);
  }

  @Override
  public @Nullable String text(int column) {
    return column < width ? left.text(column) : right.text(column - width);
  }
}
