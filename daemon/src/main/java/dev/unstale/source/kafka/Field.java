package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Literals;
import dev.unstale.mapping.expression.SqlArrays;
import dev.unstale.source.CapturedColumn;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one column's values out of records, as the text that the embedded path has for them. */
final class Field {
  private static final Logger LOG = LoggerFactory.getLogger(Field.class);
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  /** What Debezium takes for the default of a column whose default is computed. */
  private static final Pattern BLANK =
      Pattern.compile("|f|\\{}|\\\\x|[-0:.]+|1970-01-01( 00:00:00(\\+00)?)?");

  private final String name;
  private final CapturedColumn column;
  private final JsonNode schema;
  private boolean warnedOfDefaults;

  /** {@code schema} is the column's in the record, or a missing node. */
  Field(String table, CapturedColumn column, JsonNode schema) {
    this.name = "the column \"" + column.name() + "\" of " + table;
    this.column = column;
    this.schema = schema;
  }

  boolean isNullable() {
    return column.nullable();
  }

  /** Null if the record does not tell the value. */
  @Nullable String text(byte[] bytes, int from, int to) {
    try {
      if (column.type().array()) {
        return bytes[from] == '[' ? array(bytes, from, to) : null;
      }
      return bytes[from] == '"'
          ? Values.ofString(JsonText.string(bytes, from, to), column, schema)
          : Values.ofOther(new String(bytes, from, to - from, UTF_8), column, schema);
    } catch (Values.Ambiguous e) {
      warn("its rules are swept for a value that " + e.getMessage());
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | InvalidExpression
        | IOException e) {
      warn("its rules are swept for a value that does not fit its type");
    }
    return null;
  }

  private @Nullable String array(byte[] bytes, int from, int to) throws IOException {
    List<@Nullable String> elements = new ArrayList<>();
    JsonNode items = schema.path("items");
    try (JsonParser parser = JsonText.MAPPER.createParser(bytes, from, to - from)) {
      parser.nextToken();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (parser.hasToken(JsonToken.VALUE_NULL)) {
          elements.add(null);
          continue;
        }
        String element =
            parser.hasToken(JsonToken.VALUE_STRING)
                ? Values.ofString(parser.getText(), column, items)
                : Values.ofOther(parser.getText(), column, items);
        if (element == null) {
          return null;
        }
        elements.add(element);
      }
    }
    // Debezium turns each row of an array of several dimensions into a null.
    boolean lost = !elements.isEmpty() && elements.stream().allMatch(Objects::isNull);
    return lost || Values.isPlaceholder(elements) ? null : SqlArrays.print(elements);
  }

  static boolean canBeRotated(CapturedColumn column) {
    return column.form() == CapturedColumn.Form.ROTATED;
  }

  /** What else this text may have been written for, other than NULL. */
  @Nullable String otherReading(String text) {
    return canBeRotated(column) && text.startsWith("00")
        ? Literals.read(text.substring(2) + "00", column.type())
        : null;
  }

  /** Whether a converter that writes defaults for NULL may have written this text. */
  boolean mayStandForNull(String text) {
    String fallback = column.fallback();
    if (fallback == null || !column.nullable()) {
      return false;
    }
    boolean may =
        fallback.equals(CapturedColumn.COMPUTED)
            ? BLANK.matcher(text).matches()
            : Values.areEqual(text, fallback, column.type());
    if (may && !warnedOfDefaults) {
      warnedOfDefaults = true;
      warn(
          "its default may stand for NULL, so the keys of both go; set value.converter.replace.null.with.default=false in the connector");
    }
    return may;
  }

  private void warn(String what) {
    if (WARNED.add(name + what)) {
      LOG.warn("{}: {}", name, what);
    }
  }
}
