package dev.unstale.mapping;

import dev.unstale.mapping.expression.Scope;
import dev.unstale.mapping.yaml.Fields;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A row change that a user wrote down, which rules can run on without a database. */
public final class Scenario {
  /**
   * What a lookup is to return.
   *
   * @param rule the rule that it is for, or null for any
   * @param given the parameters that it is for; those left out may have any value
   */
  record Answer(
      @Nullable Scalar rule,
      Map<String, @Nullable String> given,
      List<Column> columns,
      List<Map<String, @Nullable String>> rows) {

    boolean fits(Map<String, @Nullable String> parameters) {
      return parameters.entrySet().containsAll(given.entrySet());
    }
  }

  private static final Scope.Owner GIVEN_ROW =
      new Scope.Owner("the given row", "; add it to the row");

  private final Scalar table;
  private final List<Column> columns;
  private final RowChange change;
  private final List<Answer> answers;

  Scenario(Scalar table, List<Column> columns, RowChange change, List<Answer> answers) {
    this.table = table;
    this.columns = columns;
    this.change = change;
    this.answers = answers;
  }

  /** Reads the fields that an example has for its input. Returns null if there were problems. */
  public static @Nullable Scenario read(Node node, Consumer<Problem> problems) {
    var fields = new Fields(node, "a row change", ScenarioReader.FIELDS, problems);
    return ScenarioReader.read(fields, node.place(), problems);
  }

  /** What each of the table's rules does. A rule that does not fit the rows is a problem. */
  public List<Outcome> run(List<RuleSpec> rules, Consumer<Problem> problems) {
    String name = withoutDefaultSchema(table.text());
    List<RuleSpec> own =
        rules.stream().filter(rule -> withoutDefaultSchema(rule.table()).equals(name)).toList();
    if (own.isEmpty()) {
      List<String> tables = rules.stream().map(RuleSpec::table).distinct().toList();
      problems.accept(
          new Problem(
              table.place(),
              "no rule is for the table \"" + name + "\"" + Spelling.suggestOrList(name, tables)));
    }
    List<String> asking =
        own.stream().filter(rule -> rule.lookup() != null).map(RuleSpec::name).toList();
    for (Answer answer : answers) {
      Scalar rule = answer.rule();
      if (rule != null && !asking.contains(rule.text())) {
        problems.accept(
            new Problem(
                rule.place(),
                "%s has no rule \"%s\" with a lookup%s"
                    .formatted(name, rule.text(), Spelling.suggestOrList(rule.text(), asking))));
      }
    }
    return own.stream().map(rule -> run(rule, problems)).toList();
  }

  private Outcome run(RuleSpec spec, Consumer<Problem> problems) {
    if (!spec.definition().operations().contains(change.operation())) {
      return new Outcome(spec, List.of(), List.of());
    }
    List<Answer> own =
        answers.stream()
            .filter(answer -> spec.lookup() != null)
            .filter(answer -> answer.rule() == null || answer.rule().text().equals(spec.name()))
            .toList();
    var found = new LinkedHashMap<String, Column>();
    own.forEach(answer -> answer.columns().forEach(c -> found.putIfAbsent(c.name(), c)));
    List<Column> lookupColumns = List.copyOf(found.values());

    // Without a result row the lookup's columns are unknown, and the actions never run.
    boolean acts = spec.lookup() == null || !lookupColumns.isEmpty();
    var compiler = new RuleCompiler(spec, GIVEN_ROW, columns, lookupColumns, problems);
    Rule rule = compiler.compile(acts ? spec.definition().actions() : List.of());
    var trace = new Trace(own, lookupColumns);
    if (rule != null) {
      rule.apply(change, trace);
    }
    return new Outcome(
        spec, trace.steps.stream().distinct().toList(), List.copyOf(trace.unanswered));
  }

  private static String withoutDefaultSchema(String table) {
    return table.startsWith("public.") ? table.substring("public.".length()) : table;
  }

  private static final class Trace implements Effects {
    private final List<Answer> answers;
    private final List<Column> lookupColumns;
    private final List<Outcome.Step> steps = new ArrayList<>();
    private final List<String> unanswered = new ArrayList<>();

    Trace(List<Answer> answers, List<Column> lookupColumns) {
      this.answers = answers;
      this.lookupColumns = lookupColumns;
    }

    @Override
    public void command(Command command) {
      steps.add(new Outcome.Step(Outcome.line(command), null));
    }

    @Override
    public void lookup(Rule rule, List<@Nullable String> values, Row row) {
      List<String> names = Objects.requireNonNull(rule.spec().lookup()).parameters();
      Map<String, @Nullable String> parameters = new LinkedHashMap<>();
      for (int i = 0; i < names.size(); i++) {
        parameters.put(names.get(i), values.get(i));
      }
      List<Answer> fitting = answers.stream().filter(answer -> answer.fits(parameters)).toList();
      if (fitting.isEmpty()) {
        var given = new StringJoiner(", ", "{", "}");
        parameters.forEach((name, value) -> given.add(name + ": " + value));
        unanswered.add(given.toString());
      }
      for (Answer answer : fitting) {
        answer.rows().forEach(r -> rule.applyLookup(row, new SampleRow(lookupColumns, r), this));
      }
    }

    @Override
    public void unknown(Rule rule, String reason) {
      steps.add(new Outcome.Step(Outcome.sweepLine(rule.spec().name()), reason));
    }

    @Override
    public void unsweepable(Rule rule) {
      String command = steps.remove(steps.size() - 1).line();
      steps.add(
          new Outcome.Step(
              command, "a value holds a colon, so a sweep would miss it; add sweep or reset"));
    }
  }
}
