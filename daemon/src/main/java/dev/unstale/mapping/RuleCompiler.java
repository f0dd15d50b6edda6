package dev.unstale.mapping;

import dev.unstale.mapping.Template.Placeholder;
import dev.unstale.mapping.expression.Expression;
import dev.unstale.mapping.expression.ExpressionCompiler;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Scope;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one rule to its table's columns. */
final class RuleCompiler {
  private final RuleSpec spec;
  private final Definition definition;
  private final Scope.Owner owner;
  private final List<Column> columns;
  private final List<Column> visible;
  private final Consumer<Problem> problems;
  private final Set<Problem> found = new LinkedHashSet<>();

  RuleCompiler(
      RuleSpec spec,
      Scope.Owner owner,
      List<Column> columns,
      List<Column> lookupColumns,
      Consumer<Problem> problems) {
    this.spec = spec;
    this.definition = spec.definition();
    this.owner = owner;
    this.columns = columns;
    this.problems = problems;
    this.visible = new ArrayList<>(columns);
    visible.addAll(lookupColumns);
  }

  @Nullable Rule compile(List<ActionSpec> actions) {
    var changed = new Scope(owner, columns);
    for (Scalar column : definition.changed()) {
      attempt(column.place(), () -> changed.column(column.text()), new ArrayList<>());
    }

    // The condition and the parameters come before the lookup, so they see only the table.
    var beforeLookup = new Scope(owner, columns);
    var condition = new ArrayList<Expression>();
    Placeholder when = definition.when();
    if (when != null) {
      attempt(
          when.place(), () -> ExpressionCompiler.condition(when.syntax(), beforeLookup), condition);
    }
    var parameters = new ArrayList<Expression>();
    Lookup lookup = definition.lookup();
    if (lookup != null) {
      for (String name : lookup.parameters()) {
        attempt(lookup.place(), () -> beforeLookup.column(name), parameters);
      }
    }

    var emitters = new ArrayList<Emitter>();
    var reads = new ArrayList<int[]>();
    for (ActionSpec action : actions) {
      var scope =
          new Scope(
              lookup == null
                  ? owner
                  : new Scope.Owner(owner.name() + " with its lookup", owner.mend()),
              visible);
      emitters.add(emitter(action, scope));
      reads.add(Arrays.stream(scope.used()).filter(i -> i < columns.size()).toArray());
    }

    AuditSpec audited = definition.audit();
    Audit audit = audited == null ? null : audit(audited, condition, beforeLookup.used());
    found.forEach(problems);
    if (!found.isEmpty()) {
      return null;
    }
    var usage =
        new Usage(columns, definition.operations(), reads, beforeLookup.used(), changed.used());
    return new Rule(
        spec, usage, condition.isEmpty() ? null : condition.get(0), parameters, emitters, audit);
  }

  private Audit audit(AuditSpec audit, List<Expression> condition, int[] conditionColumns) {
    var scope = new Scope(owner, columns);
    KeyTemplate key = template(audit.key(), scope);
    int[] keyColumns = scope.used();
    var fields = new LinkedHashMap<String, Expression>();
    audit
        .fields()
        .forEach(
            (path, value) -> {
              var compiled = new ArrayList<Expression>();
              attempt(
                  value.place(), () -> ExpressionCompiler.keyText(value.syntax(), scope), compiled);
              compiled.forEach(expression -> fields.put(path, expression));
            });
    int[] read =
        IntStream.concat(IntStream.of(scope.used()), IntStream.of(conditionColumns))
            .distinct()
            .toArray();
    return new Audit(
        audit,
        definition.prefixes(),
        key,
        fields,
        condition.isEmpty() ? null : condition.get(0),
        columns,
        keyColumns,
        read);
  }

  private Emitter emitter(ActionSpec action, Scope scope) {
    KeyTemplate key = template(action.key(), scope);
    KeyTemplate argument = action.argument() == null ? null : template(action.argument(), scope);
    return new Emitter(
        definition.action(action.kind()).creditedTo(spec.name()),
        action.prefixes(definition.prefixes()),
        key,
        argument,
        scope.unnests(),
        visible.size(),
        definition.derivesSweep() && action.kind() != Action.Kind.PUBLISH);
  }

  private KeyTemplate template(Template template, Scope scope) {
    var values = new ArrayList<Expression>();
    for (Placeholder placeholder : template.placeholders()) {
      attempt(
          placeholder.place(),
          () -> ExpressionCompiler.keyText(placeholder.syntax(), scope),
          values);
    }
    return new KeyTemplate(template, values);
  }

  private void attempt(Place place, Supplier<Expression> compilation, List<Expression> results) {
    try {
      results.add(compilation.get());
    } catch (InvalidExpression e) {
      found.add(new Problem(place, e.getMessage()));
    }
  }
}
