package dev.unstale.source.kafka;

import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Row;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row inside a record. Its values stay bytes until a rule asks for one. */
final class JsonRow implements Row {
  private static final Object NULL = new Object();
  private static final Object ABSENT = new Object();

  private final byte[] bytes;

  /** Two numbers a hole of the record: where its value starts and where it ends. */
  private final int[] spans;

  /** The hole of the first column. */
  private final int first;

  private final @Nullable Field[] fields;

  /** The columns that were logged, or null if all were. */
  private final @Nullable BitSet logged;

  private final @Nullable Doubts doubts;
  private final boolean comparable;

  /** Each column's text or one of the marks above, once it has been decoded. */
  private @Nullable Object @Nullable [] values;

  private JsonRow(
      byte[] bytes,
      int[] spans,
      int first,
      @Nullable Field[] fields,
      @Nullable BitSet logged,
      @Nullable Doubts doubts,
      boolean comparable) {
    this.bytes = bytes;
    this.spans = spans;
    this.first = first;
    this.fields = fields;
    this.logged = logged;
    this.doubts = doubts;
    this.comparable = comparable;
  }

  /** Null if the record has no such row. */
  static @Nullable JsonRow of(
      Shapes record, int first, Shape shape, @Nullable BitSet logged, @Nullable Doubts doubts) {
    return first == Envelope.NONE
        ? null
        : new JsonRow(record.bytes, record.holes, first, shape.fields, logged, doubts, true);
  }

  /** This row with every column absent but the flagged ones. */
  JsonRow only(BitSet columns) {
    return new JsonRow(bytes, spans, first, fields, columns, doubts, comparable);
  }

  /** This row, but not known to be the same as another in any column. */
  JsonRow unlikeAny() {
    return new JsonRow(bytes, spans, first, fields, logged, doubts, false);
  }

  @Override
  public boolean has(int column) {
    return value(column) != ABSENT;
  }

  @Override
  public @Nullable String text(int column) {
    if (!(value(column) instanceof String text)) {
      return null;
    }
    return isReadOtherwise(column, text) ? requireNonNull(fields[column]).otherReading(text) : text;
  }

  @Override
  public boolean sameAs(Row other, int column) {
    if (comparable && doubts == null && other instanceof JsonRow row && isWrittenAs(row, column)) {
      // This saves decoding the old row.
      return row.has(column);
    }
    return comparable
        && Row.super.sameAs(other, column)
        // Of two values that are written alike, only one may have been the other reading.
        && !(value(column) instanceof String text && isReadOtherwise(column, text));
  }

  private boolean isWrittenAs(JsonRow row, int column) {
    return isLogged(column)
        && Arrays.equals(
            bytes, start(column), end(column), row.bytes, row.start(column), row.end(column));
  }

  private boolean isLogged(int column) {
    return fields[column] != null && (logged == null || logged.get(column));
  }

  private int start(int column) {
    return spans[2 * (first + column)];
  }

  private int end(int column) {
    return spans[2 * (first + column) + 1];
  }

  private boolean isReadOtherwise(int column, String text) {
    if (doubts == null) {
      return false;
    }
    Field field = requireNonNull(fields[column]);
    return (field.otherReading(text) != null || (doubts.ofDefaults && field.mayStandForNull(text)))
        && doubts.takesSecond(column, text);
  }

  private Object value(int column) {
    if (values == null) {
      values = new Object[fields.length];
    }
    Object value = values[column];
    if (value == null) {
      value = decode(column);
      values[column] = value;
    }
    return value;
  }

  private Object decode(int column) {
    if (!isLogged(column)) {
      return ABSENT;
    }
    Field field = requireNonNull(fields[column]);
    if (bytes[start(column)] == 'n') {
      return field.isNullable() ? NULL : ABSENT;
    }
    return Objects.requireNonNullElse(field.text(bytes, start(column), end(column)), ABSENT);
  }
}
