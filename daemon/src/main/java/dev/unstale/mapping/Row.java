package dev.unstale.mapping;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One image of a row. A column is named by its index in {@link Table#columns()}, and a value is the
 * text that PostgreSQL prints for it (ISO dates, UTC, bytes as {@code \x} and hex), whatever the
 * database. A row is immutable and decodes a column only when asked.
 */
public interface Row {
  /** Whether the log carried this column. An absent value is unknown, which is not NULL. */
  boolean has(int column);

  /** The value of a column that the row {@link #has}, or null for SQL NULL. */
  @Nullable String text(int column);

  /** Whether this column is known to hold the same value in {@code other}. */
  default boolean sameAs(Row other, int column) {
    return has(column) && other.has(column) && Objects.equals(text(column), other.text(column));
  }
}
