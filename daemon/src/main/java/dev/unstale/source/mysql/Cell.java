package dev.unstale.source.mysql;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.mapping.expression.Literals;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How one column's values are written in the binlog: their length, and their text for a rule. */
final class Cell {
  private static final int[] DECIMAL_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4};
  private static final int UUID_BYTES = 16;
  private static final int ENUM = 247;
  private static final int SET = 248;
  private static final int STRING = 254;

  private final Form form;

  /** The bytes that a value takes, or those of its length if that comes first. */
  private final int size;

  /** A decimal's precision and scale, a time's fractional digits, or a binary's width. */
  private final int detail;

  private final @Nullable ColumnInfo column;
  private final Kind kind;
  private final boolean unsigned;
  private final @Nullable Charset charset;
  private final List<String> labels;
  private final boolean readable;

  private enum Form {
    INTEGER(false),
    BITS(false),
    YEAR(false),
    FLOAT(false),
    DECIMAL(false),
    DATE(false),
    TIME(false),
    DATETIME(false),
    TIMESTAMP(false),
    ENUM(false),
    SET(false),
    STRING(true),
    JSON(true),
    OPAQUE(true);

    final boolean lengthFirst;

    Form(boolean lengthFirst) {
      this.lengthFirst = lengthFirst;
    }
  }

  private Cell(Form form, int size, int detail, @Nullable ColumnInfo column, List<String> labels) {
    this.form = form;
    this.size = size;
    this.detail = detail;
    this.column = column;
    this.kind = column == null ? Kind.OTHER : column.kind();
    this.unsigned = column != null && column.isUnsigned();
    this.charset = column == null ? null : column.charset().orElse(null);
    this.labels = labels;
    this.readable = suits(form, kind, detail);
  }

  /**
   * Reads the type's details from a TABLE_MAP event. Null for a type whose length is not known.
   *
   * @param column null if the catalog has no such column, so that it is only ever skipped
   */
  static @Nullable Cell of(int type, ByteBuffer details, @Nullable ColumnInfo column) {
    int detail =
        (int)
            Bytes.little(
                details,
                switch (type) {
                  case 4, 5, 17, 18, 19, 140, 242, 245, 252, 255 -> 1;
                  case 15, 16, 141, 246, STRING -> 2;
                  default -> 0;
                });
    int low = detail & 0xFF;
    int high = detail >> 8;
    int fraction = (detail + 1) / 2;
    Shape shape = (form, size, kept) -> new Cell(form, size, kept, column, List.of());
    return switch (type) {
      case 1, 2 -> shape.of(Form.INTEGER, type, 0);
      case 9 -> shape.of(Form.INTEGER, 3, 0);
      case 3 -> shape.of(Form.INTEGER, 4, 0);
      case 8 -> shape.of(Form.INTEGER, 8, 0);
      case 4, 5 -> shape.of(Form.FLOAT, detail, 0);
      case 246 -> shape.of(Form.DECIMAL, decimalBytes(low - high) + decimalBytes(high), detail);
      case 16 -> shape.of(Form.BITS, high + Integer.signum(low), 0);
      case 13 -> shape.of(Form.YEAR, 1, 0);
      case 10 -> shape.of(Form.DATE, 3, 0);
      case 17 -> shape.of(Form.TIMESTAMP, 4 + fraction, fraction);
      case 18 -> shape.of(Form.DATETIME, 5 + fraction, fraction);
      case 19 -> shape.of(Form.TIME, 3 + fraction, fraction);
      case 15 -> shape.of(Form.STRING, detail > 255 ? 2 : 1, 0);
      case 252 -> shape.of(Form.STRING, detail, 0);
      case 245 -> shape.of(Form.JSON, detail, 0);
      // MariaDB's compressed columns, vectors and geometries.
      case 140, 242, 255 -> shape.of(Form.OPAQUE, detail, 0);
      case 141 -> shape.of(Form.OPAQUE, detail > 255 ? 2 : 1, 0);
      case STRING -> {
        // The real type hides here, and lends two of its bits to a width of over 255.
        int width = high | ((low & 0x30) ^ 0x30) << 4;
        yield low == ENUM || low == SET
            ? shape.of(low == ENUM ? Form.ENUM : Form.SET, high, 0)
            : shape.of(Form.STRING, width > 255 ? 2 : 1, width);
      }
      default -> null;
    };
  }

  /** A backlog may predate a change of the column's type, and then holds no value of this kind. */
  private static boolean suits(Form form, Kind kind, int detail) {
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT, BOOLEAN ->
          form == Form.INTEGER || form == Form.BITS || form == Form.YEAR;
      case REAL, DOUBLE -> form == Form.FLOAT;
      case TEXT, CHAR, BYTES -> form == Form.STRING || (form == Form.SET && kind == Kind.TEXT);
      case UUID -> form == Form.STRING && detail == UUID_BYTES;
      case JSONB -> form == Form.JSON || form == Form.STRING;
      case DECIMAL -> form == Form.DECIMAL;
      case ENUM -> form == Form.ENUM;
      case DATE -> form == Form.DATE;
      case TIME -> form == Form.TIME;
      case TIMESTAMP -> form == Form.DATETIME;
      case TIMESTAMPTZ -> form == Form.TIMESTAMP;
      case CITEXT, JSON, OTHER -> false;
    };
  }

  private interface Shape {
    Cell of(Form form, int size, int detail);
  }

  private static int decimalBytes(int digits) {
    return digits / 9 * 4 + DECIMAL_BYTES[digits % 9];
  }

  Cell with(List<String> its) {
    return new Cell(form, size, detail, column, its);
  }

  boolean hasLabels() {
    return form == Form.ENUM || form == Form.SET;
  }

  boolean isSet() {
    return form == Form.SET;
  }

  boolean isJson() {
    return form == Form.JSON;
  }

  boolean isReadable() {
    return readable;
  }

  int length(byte[] bytes, int at) {
    return form.lengthFirst ? size + (int) Bytes.little(bytes, at, size) : size;
  }

  @Nullable String text(byte[] bytes, int at) {
    return switch (form) {
      case INTEGER -> integer(Bytes.little(bytes, at, size), unsigned);
      case BITS -> integer(Bytes.big(bytes, at, size), true);
      case YEAR -> bytes[at] == 0 ? "0" : Integer.toString(1900 + Byte.toUnsignedInt(bytes[at]));
      case FLOAT -> floating(Bytes.little(bytes, at, size));
      case DECIMAL ->
          AbstractRowsEventDataDeserializer.asBigDecimal(
                  detail & 0xFF, detail >> 8, Arrays.copyOfRange(bytes, at, at + size))
              .toPlainString();
      case DATE -> Times.date(bytes, at);
      case TIME -> Times.time(bytes, at, detail);
      case DATETIME -> Times.datetime(bytes, at, detail);
      case TIMESTAMP -> Times.timestamp(bytes, at, detail);
      case ENUM -> label((int) Bytes.little(bytes, at, size));
      case SET ->
          BitSet.valueOf(new long[] {Bytes.little(bytes, at, size)}).stream()
              .mapToObj(labels::get)
              .collect(Collectors.joining(","));
      case STRING -> string(bytes, at + size, length(bytes, at) - size);
      case JSON -> json(Arrays.copyOfRange(bytes, at + size, at + length(bytes, at)));
      case OPAQUE -> throw new IllegalArgumentException("not readable");
    };
  }

  private String integer(long bits, boolean withoutSign) {
    // A TINYINT(1) can hold any small number, which a mapping reads with ::int.
    if (kind == Kind.BOOLEAN && (bits == 0 || bits == 1)) {
      return bits == 0 ? "f" : "t";
    }
    int unused = Long.SIZE - size * Byte.SIZE;
    return withoutSign ? Long.toUnsignedString(bits) : Long.toString(bits << unused >> unused);
  }

  private String floating(long bits) {
    return size == Float.BYTES
        ? Literals.read(Float.toString(Float.intBitsToFloat((int) bits)), SqlType.of(Kind.REAL))
        : Literals.read(Double.toString(Double.longBitsToDouble(bits)), SqlType.of(Kind.DOUBLE));
  }

  private String label(int number) {
    return number == 0 ? "" : labels.get(number - 1);
  }

  private String string(byte[] bytes, int at, int length) {
    if (charset != null) {
      return new String(bytes, at, length, charset);
    }
    // The binlog leaves out a fixed binary's trailing zeros.
    String hex =
        HexFormat.of().formatHex(bytes, at, at + length)
            + "00".repeat(Math.max(0, detail - length));
    return kind == Kind.UUID ? Literals.read(hex, SqlType.of(kind)) : "\\x" + hex;
  }

  private static String json(byte[] binary) {
    try {
      return binary.length == 0
          ? "null"
          : Literals.read(JsonBinary.parseAsString(binary), SqlType.of(Kind.JSONB));
    } catch (IOException e) {
      throw new IllegalArgumentException("damaged JSON", e);
    }
  }
}
