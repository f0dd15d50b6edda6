package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Literals;
import dev.unstale.source.CapturedColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a value as Debezium writes it into a row's text. The record's schema says how it was
 * written, if there is one. If not, the catalog's type and the value's own form must.
 */
final class Values {
  /** What stands for a large value that an update left alone, and that was therefore not logged. */
  private static final String PLACEHOLDER = "__debezium_unavailable_value";

  private static final byte[] PLACEHOLDER_BYTES = PLACEHOLDER.getBytes(UTF_8);

  private static final Set<List<String>> ARRAY_PLACEHOLDERS =
      Set.of(
          PLACEHOLDER.chars().mapToObj(Integer::toString).toList(),
          List.of(UUID.nameUUIDFromBytes(PLACEHOLDER_BYTES).toString()));

  private static final Pattern HEX = Pattern.compile("(?:[0-9a-f]{2})++");

  private Values() {}

  /** A value that could have been written for more than one. */
  static final class Ambiguous extends RuntimeException {
    Ambiguous(String why, String setting) {
      super(why + "; set " + setting + " in the connector", null, false, false);
    }
  }

  /** Reads a JSON string. Null if the value was not logged. */
  static @Nullable String ofString(String text, CapturedColumn column, JsonNode schema) {
    Kind kind = column.type().kind();
    if (text.equals(PLACEHOLDER) || column.form() == CapturedColumn.Form.LOSSY) {
      return null;
    }
    return switch (kind) {
      case TEXT, CHAR, CITEXT, ENUM, JSON, JSONB, OTHER -> text;
      // With one zero byte there are two readings, which are both tried. With more there are more.
      case UUID ->
          column.form() == CapturedColumn.Form.ROTATED && text.startsWith("0000") ? null : text;
      case SMALLINT, INTEGER, BIGINT -> integer(Base64.getDecoder().decode(text), column);
      case DECIMAL -> Decimals.ofString(text, column, schema);
      case REAL, DOUBLE -> Literals.read(text, SqlType.of(kind));
      case BYTES -> bytes(text, schema);
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> Moments.ofString(text, kind);
      case BOOLEAN -> throw new IllegalArgumentException();
    };
  }

  /** Reads the JSON of a number, a boolean or an object. */
  static @Nullable String ofOther(String json, CapturedColumn column, JsonNode schema) {
    Kind kind = column.type().kind();
    if (column.form() == CapturedColumn.Form.LOSSY) {
      return null;
    }
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT, OTHER -> integer(json, column);
      // A TINYINT(1) can hold any small number, which a mapping reads with ::int.
      case BOOLEAN ->
          switch (json) {
            case "true", "1" -> "t";
            case "false", "0" -> "f";
            default -> integer(json, column);
          };
      case DECIMAL -> Decimals.ofOther(json, column, schema);
      case REAL, DOUBLE -> Literals.read(json, SqlType.of(kind));
      case DATE, TIME, TIMESTAMP -> Moments.ofOther(json, column, schema.path("name").asText());
      default -> throw new IllegalArgumentException();
    };
  }

  private static String integer(String json, CapturedColumn column) {
    long number = Long.parseLong(json);
    return number < 0 && column.form() == CapturedColumn.Form.UNSIGNED
        ? Long.toUnsignedString(number)
        : json;
  }

  private static String integer(byte[] bytes, CapturedColumn column) {
    if (column.form() == CapturedColumn.Form.BITS) {
      long bits = 0;
      for (int i = bytes.length - 1; i >= 0; i--) {
        bits = bits << Byte.SIZE | Byte.toUnsignedInt(bytes[i]);
      }
      return Long.toUnsignedString(bits);
    }
    // Under bigint.unsigned.handling.mode=precise it comes as a decimal does.
    require(column.form() == CapturedColumn.Form.UNSIGNED);
    return new BigInteger(bytes).toString();
  }

  private static @Nullable String bytes(String text, JsonNode schema) {
    if (!schema.path("type").asText().equals("bytes") && HEX.matcher(text).matches()) {
      throw new Ambiguous(
          "may be hex or base64",
          "binary.handling.mode=bytes and value.converter.schemas.enable=true");
    }
    byte[] bytes = Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
    return Arrays.equals(bytes, PLACEHOLDER_BYTES) ? null : "\\x" + HexFormat.of().formatHex(bytes);
  }

  static void require(boolean fitsType) {
    if (!fitsType) {
      throw new IllegalArgumentException();
    }
  }

  /** Whether these are the elements that stand for an array that was not logged. */
  static boolean isPlaceholder(List<@Nullable String> elements) {
    return ARRAY_PLACEHOLDERS.contains(elements);
  }

  /** Whether a row's text is this constant, which may be written less strictly. */
  static boolean areEqual(String text, String constant, SqlType type) {
    try {
      if (!type.array() && type.kind() == Kind.DECIMAL) {
        return new BigDecimal(text).compareTo(new BigDecimal(constant)) == 0;
      }
      return text.stripTrailing().equals(constant.stripTrailing())
          || (type.kind() != Kind.TEXT
              && Literals.read(text, type).equals(Literals.read(constant, type)));
    } catch (NumberFormatException | InvalidExpression e) {
      return text.equals(constant);
    }
  }
}
