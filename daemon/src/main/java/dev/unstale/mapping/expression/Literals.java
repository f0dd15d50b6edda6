package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.UUID;

/** Reads a value as a person writes it, and gives the text that PostgreSQL would print. */
public final class Literals {
  private static final int MAX_SCALE = 1000;

  private Literals() {}

  /**
   * Normalises a value of the type.
   *
   * @throws InvalidExpression if it is not one
   */
  public static String read(String text, SqlType type) {
    try {
      if (type.array()) {
        return SqlArrays.print(
            SqlArrays.elements(text.strip()).stream()
                .map(element -> element == null ? null : read(element, type.kind()))
                .toList());
      }
      return read(text, type.kind());
    } catch (IllegalArgumentException
        | ArithmeticException
        | IndexOutOfBoundsException
        | DateTimeException
        | Unevaluable e) {
      throw new InvalidExpression(
          "'" + text + "' is not a valid " + Types.name(type) + "; write " + form(type));
    }
  }

  private static String read(String text, Kind kind) {
    String bare = text.strip();
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT -> Arithmetic.checked(Long.parseLong(bare), kind);
      case DECIMAL -> Floats.isFinite(bare) ? decimal(bare) : bare;
      case REAL, DOUBLE -> Floats.print(Floats.read(bare, kind), kind);
      case BOOLEAN -> bool(bare);
      case UUID -> uuid(bare);
      case BYTES -> "\\x" + HexFormat.of().formatHex(bytes(text));
      case DATE, TIMESTAMP, TIMESTAMPTZ -> Moment.literal(bare, kind);
      case TIME ->
          bare.equals("24:00:00")
              ? bare
              : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.parse(bare));
      case JSON, JSONB -> Json.checked(bare);
      case TEXT, CHAR, CITEXT, ENUM, OTHER -> text;
    };
  }

  private static String form(SqlType type) {
    if (type.array()) {
      return "it like {a,b}";
    }
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> "a whole number in its range";
      case DECIMAL, REAL, DOUBLE -> "a number";
      case BOOLEAN -> "true or false";
      case UUID -> "32 hex digits";
      case BYTES -> "it like \\x01ff";
      case DATE -> "it like 2026-01-02";
      case TIME -> "it like 03:04:05";
      case TIMESTAMP, TIMESTAMPTZ -> "it like 2026-01-02 03:04:05+00";
      default -> "well-formed JSON";
    };
  }

  private static String decimal(String text) {
    var number = new BigDecimal(text);
    if (Math.abs((long) number.scale()) > MAX_SCALE) {
      throw new ArithmeticException();
    }
    return number.toPlainString();
  }

  private static String bool(String text) {
    return switch (Texts.lower(text)) {
      case "t", "true", "y", "yes", "on", "1" -> Expression.TRUE;
      case "f", "false", "n", "no", "off", "0" -> Expression.FALSE;
      default -> throw new IllegalArgumentException();
    };
  }

  private static String uuid(String text) {
    String hex = text.replace("-", "");
    if (hex.length() != 32) {
      throw new IllegalArgumentException();
    }
    return new UUID(
            HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32))
        .toString();
  }

  static byte[] bytes(String text) {
    if (text.startsWith("\\x")) {
      return HexFormat.of().parseHex(text, 2, text.length());
    }
    if (text.indexOf('\\') >= 0) {
      throw new IllegalArgumentException();
    }
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
