package dev.unstale.mapping;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.unstale.mapping.expression.Expression;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says whether a cached value agrees with its row. It is immutable and thread-safe. */
public final class Audit {
  private final AuditSpec spec;
  private final List<String> prefixes;
  private final KeyTemplate key;
  private final Map<String, Expression> fields;
  private final @Nullable Expression condition;
  private final List<Column> columns;
  private final int[] keyColumns;
  private final int[] readColumns;

  /** {@code detail} names a field or a cause, and never holds a value. */
  public record Verdict(Result result, String detail) {
    static final Verdict FRESH = new Verdict(Result.FRESH, "");

    public static Verdict skipped(String cause) {
      return new Verdict(Result.SKIPPED, cause);
    }
  }

  /** What a look at one key comes to. */
  public enum Result {
    FRESH,
    STALE,
    SKIPPED
  }

  Audit(
      AuditSpec spec,
      List<String> prefixes,
      KeyTemplate key,
      Map<String, Expression> fields,
      @Nullable Expression condition,
      List<Column> columns,
      int[] keyColumns,
      int[] readColumns) {
    this.spec = spec;
    this.prefixes = prefixes;
    this.key = key;
    this.fields = fields;
    this.condition = condition;
    this.columns = columns;
    this.keyColumns = keyColumns;
    this.readColumns = readColumns;
  }

  public Duration after() {
    return spec.after();
  }

  public List<String> prefixes() {
    return prefixes;
  }

  /** The row's key without its prefix, or null if it has none or the log does not tell. */
  public @Nullable String key(Row row) {
    try {
      return key.render(row);
    } catch (RuntimeException e) {
      return null;
    }
  }

  /** What finds the row again, for a row that has a {@link #key}. */
  public List<@Nullable String> parameters(Row row) {
    List<@Nullable String> values = new ArrayList<>();
    for (int column : keyColumns) {
      values.add(row.has(column) ? row.text(column) : null);
    }
    return values;
  }

  public List<SqlType> parameterTypes() {
    return pick(keyColumns).stream().map(Column::type).toList();
  }

  /** The columns of {@link #query}'s result. */
  public List<Column> resultColumns() {
    return pick(readColumns);
  }

  /** Finds the row by the columns that its key is made of. */
  public Lookup query(Table table, UnaryOperator<String> quote) {
    List<String> by = pick(keyColumns).stream().map(Column::name).toList();
    String sql =
        "SELECT %s FROM %s.%s%s LIMIT 2"
            .formatted(
                resultColumns().stream()
                    .map(Column::name)
                    .map(quote)
                    .collect(Collectors.joining(", ")),
                quote.apply(table.schema()),
                quote.apply(table.name()),
                by.isEmpty()
                    ? ""
                    : by.stream()
                        .map(name -> quote.apply(name) + " = ?")
                        .collect(Collectors.joining(" AND ", " WHERE ", "")));
    return new Lookup(sql, by, List.of(table.qualifiedName()), sql, spec.key().place());
  }

  /**
   * Compares what a key holds with what {@link #query} found. JSON's null stands for "not found".
   */
  public Verdict judge(JsonNode cached, List<Row> found) {
    if (found.size() > 1) {
      return Verdict.skipped("its key's columns fit more than one row");
    }
    try {
      Optional<Row> row = found.stream().findFirst().map(this::asTableRow);
      if (cached.isNull()) {
        return row.filter(it -> condition == null || condition.holds(it)).isEmpty()
            ? Verdict.FRESH
            : new Verdict(Result.STALE, "it says that a row is missing which is there");
      }
      if (fields.keySet().stream().allMatch(path -> at(cached, path).isMissingNode())) {
        return Verdict.skipped("a value is not JSON with any of its fields");
      }
      return row.map(it -> compare(cached, it))
          .orElse(new Verdict(Result.STALE, "its row is gone"));
    } catch (RuntimeException e) {
      return Verdict.skipped("a field cannot be worked out for a row");
    }
  }

  private Verdict compare(JsonNode cached, Row row) {
    return fields.entrySet().stream()
        .filter(
            field -> !JsonValues.agree(at(cached, field.getKey()), field.getValue().evaluate(row)))
        .findFirst()
        .map(
            field ->
                new Verdict(
                    Result.STALE, "its field \"" + field.getKey() + "\" differs from the row"))
        .orElse(Verdict.FRESH);
  }

  private static JsonNode at(JsonNode value, String path) {
    return value.at(
        Pattern.compile("\\.")
            .splitAsStream(path)
            .reduce(JsonPointer.empty(), JsonPointer::appendProperty, JsonPointer::append));
  }

  private Row asTableRow(Row result) {
    List<@Nullable String> values = new ArrayList<>(Collections.nCopies(columns.size(), null));
    for (int i = 0; i < readColumns.length; i++) {
      values.set(readColumns[i], result.text(i));
    }
    return new TextRow(values);
  }

  private List<Column> pick(int[] indexes) {
    return IntStream.of(indexes).mapToObj(columns::get).toList();
  }
}
