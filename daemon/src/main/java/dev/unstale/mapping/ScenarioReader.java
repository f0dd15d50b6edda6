package dev.unstale.mapping;

import dev.unstale.mapping.Scenario.Answer;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Types;
import dev.unstale.mapping.yaml.Fields;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Node.Entry;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a row change that a user wrote down, and makes up a table that it fits. */
final class ScenarioReader {
  static final List<String> FIELDS = List.of("table", "types", "before", "after", "lookup");
  static final List<String> ANSWER_FIELDS = List.of("rule", "given", "rows");

  private final Map<String, SqlType> declared = new LinkedHashMap<>();
  private final List<Problem> found = new ArrayList<>();

  private ScenarioReader() {}

  /** Returns null if there were problems. */
  static @Nullable Scenario read(Fields fields, Place place, Consumer<Problem> problems) {
    var reader = new ScenarioReader();
    Scenario scenario = reader.scenario(fields, place);
    reader.found.forEach(problems);
    return reader.found.isEmpty() ? scenario : null;
  }

  private @Nullable Scenario scenario(Fields fields, Place place) {
    entries(fields.get("types"), "\"types\"").forEach(this::declare);
    boolean hasBefore = fields.get("before") != null;
    boolean hasAfter = fields.get("after") != null;
    if (!hasBefore && !hasAfter && fields.understood()) {
      found.add(
          new Problem(
              place,
              "there is no row; give \"after\" for an insert, \"before\" for a delete, or both"));
    }
    List<Entry> before = entries(fields.get("before"), "a row");
    // Like an UPDATE, the new row need only name what changes.
    List<Entry> after = new ArrayList<>(before);
    after.addAll(entries(fields.get("after"), "a row"));

    var columns = new ArrayList<>(columns(after));
    declared.forEach((name, type) -> columns.add(new Column(name, type)));
    List<Column> all = columns.stream().distinct().toList();
    Operation operation =
        !hasBefore ? Operation.INSERT : hasAfter ? Operation.UPDATE : Operation.DELETE;
    var change =
        new RowChange(
            operation, hasBefore ? row(all, before) : null, hasAfter ? row(all, after) : null);
    List<Answer> answers = fields.list("lookup").stream().map(node -> answer(node, all)).toList();
    Scalar table = fields.requiredText("table");
    return table == null ? null : new Scenario(table, all, change, answers);
  }

  private void declare(Entry entry) {
    Scalar type = Fields.text(entry.value(), entry.key().text(), found::add);
    try {
      if (type != null) {
        declared.put(entry.key().text(), Types.named(type.text()));
      }
    } catch (InvalidExpression e) {
      found.add(new Problem(entry.value().place(), e.getMessage()));
    }
  }

  private Answer answer(Node node, List<Column> ofTable) {
    var fields = new Fields(node, "a lookup's result", ANSWER_FIELDS, found::add);
    Node written = fields.required("rows");
    List<List<Entry>> rows =
        Stream.ofNullable(written)
            .flatMap(list -> list.oneOrMany().stream())
            .map(row -> entries(row, "a row"))
            .toList();
    List<Column> columns = columns(rows.stream().flatMap(List::stream).toList());
    return new Answer(
        fields.text("rule"),
        row(ofTable, entries(fields.get("given"), "\"given\"")).values(),
        columns,
        rows.stream().map(row -> row(columns, row).values()).toList());
  }

  private List<Column> columns(List<Entry> cells) {
    var values = new LinkedHashMap<String, List<Node>>();
    for (Entry cell : cells) {
      values.computeIfAbsent(cell.key().text(), name -> new ArrayList<>()).add(cell.value());
    }
    var columns = new ArrayList<Column>();
    values.forEach(
        (name, all) ->
            columns.add(
                new Column(name, declared.getOrDefault(name, SampleValues.guessType(all)))));
    return columns;
  }

  private SampleRow row(List<Column> columns, List<Entry> cells) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    List<String> names = columns.stream().map(Column::name).toList();
    for (Entry cell : cells) {
      String name = cell.key().text();
      if (!names.contains(name)) {
        found.add(
            new Problem(
                cell.key().place(),
                "the rows have no column \"" + name + "\"" + Spelling.suggestOrList(name, names)));
        continue;
      }
      try {
        values.put(name, SampleValues.text(cell.value(), columns.get(names.indexOf(name)).type()));
      } catch (InvalidExpression e) {
        found.add(new Problem(cell.value().place(), e.getMessage()));
      }
    }
    return new SampleRow(columns, values);
  }

  private List<Entry> entries(@Nullable Node node, String what) {
    List<Entry> entries = node == null ? List.of() : Fields.entries(node, what, found::add);
    for (Entry entry : entries) {
      // YAML reads {id:7} as one name without a value.
      if (entry.key().plain() && entry.key().text().matches("\\w+[:=].*")) {
        found.add(
            new Problem(
                entry.key().place(),
                "\""
                    + entry.key().text()
                    + "\" is not a column; write a colon and a space after the name"));
      }
    }
    return entries;
  }
}
