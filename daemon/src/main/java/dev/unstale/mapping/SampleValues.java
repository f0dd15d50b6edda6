package dev.unstale.mapping;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Literals;
import dev.unstale.mapping.expression.SqlArrays;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Node.Entry;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the YAML values of an example into what the database would log. */
final class SampleValues {
  private static final String NUMBER = "-?(0|[1-9]\\d*)(\\.\\d+)?";
  private static final Pattern JSON_WORD = Pattern.compile(NUMBER + "|true|false");

  /** The first of these that fits all of a column's unquoted values is its type. */
  private static final List<Map.Entry<Kind, Pattern>> GUESSES =
      List.of(
          Map.entry(Kind.BIGINT, Pattern.compile("-?(0|[1-9]\\d*)")),
          Map.entry(Kind.DECIMAL, Pattern.compile(NUMBER)),
          Map.entry(Kind.BOOLEAN, Pattern.compile("(?i)true|false")),
          Map.entry(Kind.UUID, Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}")),
          Map.entry(Kind.DATE, Pattern.compile("\\d{4}-\\d\\d-\\d\\d")),
          Map.entry(Kind.TIMESTAMPTZ, Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:.*)?")));

  /** jsonb prints shorter keys first. */
  private static final Comparator<Entry> JSONB_ORDER =
      Comparator.comparing(
          entry -> entry.key().text(),
          Comparator.comparingInt((String key) -> key.getBytes(StandardCharsets.UTF_8).length)
              .thenComparing(Comparator.naturalOrder()));

  private SampleValues() {}

  static SqlType guessType(List<Node> values) {
    boolean array = values.stream().anyMatch(Node.Sequence.class::isInstance);
    var scalars = new ArrayList<Scalar>();
    for (Node item : values.stream().flatMap(value -> value.oneOrMany().stream()).toList()) {
      if (!(item instanceof Scalar scalar)) {
        return SqlType.of(Kind.JSONB);
      }
      if (!scalar.isNull()) {
        scalars.add(scalar);
      }
    }
    Kind kind =
        GUESSES.stream()
            .filter(guess -> !scalars.isEmpty())
            .filter(guess -> scalars.stream().allMatch(scalar -> fits(scalar, guess.getValue())))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(Kind.TEXT);
    return new SqlType(kind, array);
  }

  private static boolean fits(Scalar scalar, Pattern form) {
    return scalar.plain() && form.matcher(scalar.text()).matches();
  }

  /** Throws InvalidExpression if the value is not of the type. */
  static @Nullable String text(Node value, SqlType type) {
    if (value instanceof Scalar scalar) {
      return scalar.isNull() ? null : Literals.read(scalar.text(), type);
    }
    if (type.array() && value instanceof Node.Sequence list) {
      return SqlArrays.print(
          list.items().stream().map(item -> text(item, SqlType.of(type.kind()))).toList());
    }
    if (!type.array() && (type.kind() == Kind.JSON || type.kind() == Kind.JSONB)) {
      return json(value);
    }
    throw new InvalidExpression(
        "expected one value but found "
            + value.description()
            + "; write one, or declare the column as an array or as jsonb");
  }

  private static String json(Node value) {
    if (value instanceof Scalar scalar) {
      if (scalar.isNull()) {
        return "null";
      }
      return fits(scalar, JSON_WORD) ? scalar.text() : jsonString(scalar.text());
    }
    if (value instanceof Node.Mapping object) {
      Stream<Entry> members = object.entries().stream().sorted(JSONB_ORDER);
      return members
          .map(member -> jsonString(member.key().text()) + ": " + json(member.value()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value.oneOrMany().stream()
        .map(SampleValues::json)
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private static String jsonString(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
