package dev.unstale.mapping;

import dev.unstale.mapping.Template.Placeholder;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.SyntaxReader;
import dev.unstale.mapping.yaml.Fields;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a rule's audit. */
final class AuditReader {
  static final List<String> FIELDS = List.of("key", "fields", "after");

  private static final Duration AFTER = Duration.ofSeconds(10);

  private final SyntaxReader syntax;
  private final Consumer<Problem> problems;

  AuditReader(SyntaxReader syntax, Consumer<Problem> problems) {
    this.syntax = syntax;
    this.problems = problems;
  }

  /** The result is of use only if no problem was reported. */
  @Nullable AuditSpec read(@Nullable Node node) {
    if (node == null) {
      return null;
    }
    var audit = new Fields(node, "audit", FIELDS, problems);
    Scalar text = audit.requiredText("key");
    Template key = text == null ? null : Template.parse(text, syntax, problems);
    Node listed = audit.required("fields");
    Map<String, Placeholder> fields = listed == null ? Map.of() : fields(listed);
    Duration after = audit.duration("after", AFTER);
    if (key == null) {
      return null;
    }
    Stream.concat(key.placeholders().stream(), fields.values().stream())
        .filter(value -> value.syntax().mentions("unnest"))
        .forEach(
            value ->
                problems.accept(
                    new Problem(
                        value.place(),
                        "an audit compares one key with one row; remove the unnest")));
    return new AuditSpec(key, fields, after);
  }

  private Map<String, Placeholder> fields(Node node) {
    if (!(node instanceof Node.Mapping mapping) || mapping.entries().isEmpty()) {
      problems.accept(
          new Problem(
              node.place(),
              "\"fields\" pairs each field of the cached JSON with a column; write { field: column }"));
      return Map.of();
    }
    var fields = new LinkedHashMap<String, Placeholder>();
    for (Node.Entry entry : mapping.entries()) {
      Scalar value = Fields.text(entry.value(), entry.key().text(), problems);
      if (value == null) {
        continue;
      }
      try {
        fields.put(
            entry.key().text(), new Placeholder(syntax.read(value.text()), value.placeAt(0)));
      } catch (InvalidExpression e) {
        problems.accept(
            new Problem(
                value.placeAt(0),
                value.text().contains("${")
                    ? "a field's value is plain SQL; remove the ${ }"
                    : e.getMessage()));
      }
    }
    return fields;
  }
}
