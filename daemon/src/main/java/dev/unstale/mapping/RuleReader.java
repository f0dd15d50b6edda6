package dev.unstale.mapping;

import dev.unstale.mapping.Action.Kind;
import dev.unstale.mapping.Template.Placeholder;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.SyntaxReader;
import dev.unstale.mapping.yaml.Fields;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads rules, and reports what can be known to be wrong without a catalog. */
final class RuleReader {
  static final List<String> FIELDS =
      Stream.concat(
              ActionReader.FIELDS.stream(),
              Stream.of(
                  "name",
                  "ops",
                  "changed",
                  "when",
                  "lookup",
                  "prefix",
                  "ttl",
                  "repeat_after",
                  "reset",
                  "sweep",
                  "audit"))
          .toList();
  static final List<String> OPERATIONS = List.of("insert", "update", "delete");

  /** What a file sets for its rules, and a rule for itself. */
  record Defaults(List<String> prefixes, Duration repeatAfter) {
    static final Defaults BUILT_IN = new Defaults(List.of(""), Duration.ofSeconds(1));
  }

  private final SyntaxReader syntax = new SyntaxReader();
  private final Map<String, Lookup> lookups = new HashMap<>();
  private final Consumer<Problem> problems;
  private final ActionReader actionReader;
  private final AuditReader auditReader;

  RuleReader(Consumer<Problem> problems) {
    this.problems = problems;
    this.actionReader = new ActionReader(syntax, problems);
    this.auditReader = new AuditReader(syntax, problems);
  }

  Defaults defaults(Fields fields, Defaults outer) {
    List<Scalar> prefixes = fields.texts("prefix");
    for (Scalar prefix : prefixes) {
      if (prefix.text().contains("${")) {
        report(prefix.place(), "a prefix is fixed text; move the ${…} into the keys");
      }
    }
    return new Defaults(
        prefixes.isEmpty()
            ? outer.prefixes()
            : prefixes.stream().map(Scalar::text).distinct().toList(),
        fields.duration("repeat_after", outer.repeatAfter()));
  }

  /** The result is of use only if no problem was reported. */
  Definition read(Fields fields, Place place, Defaults ofFile) {
    Defaults defaults = defaults(fields, ofFile);
    List<ActionSpec> actions = actions(fields, place, "the rule");
    Node reset = fields.get("reset");
    Node sweep = fields.get("sweep");
    if (reset != null && sweep != null) {
      report(sweep.place(), "\"reset\" takes the place of a sweep; remove \"sweep\" or \"reset\"");
    } else if (reset == null && sweep == null && fields.understood()) {
      actions.forEach(this::requireFixedHead);
    }
    return new Definition(
        defaults.prefixes(),
        actions,
        operations(fields.texts("ops")),
        fields.texts("changed"),
        condition(fields.text("when")),
        lookup(fields.text("lookup")),
        fields.duration("ttl", Duration.ZERO),
        defaults.repeatAfter(),
        globs(fields.texts("sweep")),
        reset == null ? List.of() : reset(reset),
        auditReader.read(fields.get("audit")));
  }

  private List<ActionSpec> actions(Fields fields, Place place, String owner) {
    List<ActionSpec> actions = actionReader.read(fields);
    if (actions.isEmpty()
        && fields.understood()
        && ActionReader.FIELDS.stream().allMatch(name -> fields.get(name) == null)) {
      report(
          place, owner + " has no action; add one of: " + String.join(", ", ActionReader.FIELDS));
    }
    return actions;
  }

  private void requireFixedHead(ActionSpec action) {
    if (action.kind() != Kind.PUBLISH && action.key().head().isEmpty()) {
      report(
          action.key().place(),
          "this key starts with a placeholder, so a sweep could match keys that are not the"
              + " cache's; start it with fixed text, or give the rule \"sweep\" patterns or"
              + " \"reset\" actions");
    }
  }

  private List<ActionSpec> reset(Node node) {
    var fields = new Fields(node, "reset", ActionReader.FIELDS, problems);
    List<ActionSpec> actions = actions(fields, node.place(), "reset");
    for (ActionSpec action : actions) {
      if (!action.isFixed()) {
        report(action.key().place(), "reset runs when the rows are unknown; remove the ${…}");
      }
    }
    return actions;
  }

  private List<String> globs(List<Scalar> globs) {
    for (Scalar glob : globs) {
      try {
        var unused = Glob.parse(glob.text());
      } catch (InvalidExpression e) {
        report(glob.place(), e.getMessage());
      }
    }
    return globs.stream().map(Scalar::text).distinct().toList();
  }

  private Set<Operation> operations(List<Scalar> names) {
    var operations = EnumSet.noneOf(Operation.class);
    for (Scalar name : names) {
      if (OPERATIONS.contains(name.text().toLowerCase(Locale.ROOT))) {
        operations.add(Operation.valueOf(name.text().toUpperCase(Locale.ROOT)));
      } else {
        report(
            name.place(),
            "there is no operation \""
                + name.text()
                + "\""
                + Spelling.suggestOrList(name.text(), OPERATIONS));
      }
    }
    return names.isEmpty() ? EnumSet.allOf(Operation.class) : operations;
  }

  private @Nullable Placeholder condition(@Nullable Scalar text) {
    if (text == null) {
      return null;
    }
    try {
      var condition = new Placeholder(syntax.read(text.text()), text.placeAt(0));
      if (condition.syntax().mentions("unnest")) {
        report(text.place(), "\"when\" needs one answer for a row; use unnest only in keys");
      }
      return condition;
    } catch (InvalidExpression e) {
      boolean braces = text.text().contains("${");
      report(text.placeAt(0), braces ? "\"when\" is plain SQL; remove the ${ }" : e.getMessage());
      return null;
    }
  }

  private @Nullable Lookup lookup(@Nullable Scalar text) {
    if (text == null) {
      return null;
    }
    try {
      return lookups
          .computeIfAbsent(text.text(), sql -> Lookup.parse(sql, text.place()))
          .at(text.place());
    } catch (InvalidExpression e) {
      boolean braces = text.text().contains("${");
      report(
          text.place(),
          braces ? "a lookup takes parameters; write :column for ${column}" : e.getMessage());
      return null;
    }
  }

  private void report(Place place, String message) {
    problems.accept(new Problem(place, message));
  }
}
