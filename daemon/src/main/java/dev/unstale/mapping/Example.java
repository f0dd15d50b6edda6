package dev.unstale.mapping;

import dev.unstale.mapping.yaml.Fields;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row change in a mapping file, and all that it must cause. */
public final class Example {
  static final List<String> FIELDS =
      Stream.concat(Stream.of("name", "expect"), ScenarioReader.FIELDS.stream()).toList();
  static final List<String> EXPECT_FIELDS =
      Stream.concat(ActionReader.FIELDS.stream(), Stream.of("sweep")).toList();

  private final String name;
  private final Place place;
  private final Scenario scenario;
  private final Set<String> expected;

  private Example(String name, Place place, Scenario scenario, Set<String> expected) {
    this.name = name;
    this.place = place;
    this.scenario = scenario;
    this.expected = expected;
  }

  static @Nullable Example read(Node node, Consumer<Problem> problems) {
    var fields = new Fields(node, "an example", FIELDS, problems);
    Scalar name = fields.text("name");
    Scenario scenario = ScenarioReader.read(fields, node.place(), problems);
    Node expect = fields.required("expect");
    if (expect == null) {
      return null;
    }
    Set<String> expected = expectedLines(expect, problems);
    return scenario == null
        ? null
        : new Example(name == null ? "example" : name.text(), node.place(), scenario, expected);
  }

  private static Set<String> expectedLines(Node expect, Consumer<Problem> problems) {
    var lines = new LinkedHashSet<String>();
    if (expect instanceof Scalar word && word.text().equals("nothing")) {
      return lines;
    }
    var fields = new Fields(expect, "\"expect\"", EXPECT_FIELDS, problems);
    for (ActionSpec spec : new ActionReader(null, problems).read(fields)) {
      var action = new Action(spec.kind(), Duration.ZERO, Duration.ZERO);
      lines.add(Outcome.line(spec.command(action, "")));
    }
    fields.texts("sweep").forEach(rule -> lines.add(Outcome.sweepLine(rule.text())));
    return lines;
  }

  public String name() {
    return name;
  }

  public Place place() {
    return place;
  }

  /** One line for each way in which the rules do not do as expected. Order does not count. */
  public List<String> failures(List<RuleSpec> rules) {
    var failures = new ArrayList<String>();
    List<Outcome> outcomes = scenario.run(rules, problem -> failures.add(problem.toString()));
    for (Outcome outcome : outcomes) {
      for (String given : outcome.unanswered()) {
        failures.add(
            "rule %s makes a lookup; add its result: lookup: { given: %s, rows: [...] }"
                .formatted(outcome.rule().name(), given));
      }
    }
    if (!failures.isEmpty()) {
      return failures;
    }
    var missing = new LinkedHashSet<>(expected);
    for (Outcome outcome : outcomes) {
      for (Outcome.Step step : outcome.steps()) {
        missing.remove(step.line());
        if (!expected.contains(step.line())) {
          failures.add("unexpected: " + step + ", from rule " + outcome.rule().name());
        }
      }
    }
    missing.forEach(line -> failures.add("missing:    " + line));
    return failures;
  }
}
