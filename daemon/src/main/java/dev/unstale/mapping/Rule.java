package dev.unstale.mapping;

import dev.unstale.mapping.expression.Expression;
import dev.unstale.mapping.expression.Unevaluable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A rule bound to its table. It is immutable and thread-safe, and no row makes it throw. */
public final class Rule {
  private static final Row UNLOGGED = new TextRow(List.of());

  private final RuleSpec spec;
  private final Set<Operation> operations;
  private final Usage usage;
  private final @Nullable Expression condition;
  private final boolean hasLookup;
  private final List<Expression> parameters;
  private final Emitter[] emitters;
  private final @Nullable Audit audit;

  Rule(
      RuleSpec spec,
      Usage usage,
      @Nullable Expression condition,
      List<Expression> parameters,
      List<Emitter> emitters,
      @Nullable Audit audit) {
    this.spec = spec;
    this.operations = spec.definition().operations();
    this.usage = usage;
    this.condition = condition;
    this.hasLookup = spec.lookup() != null;
    this.parameters = List.copyOf(parameters);
    this.emitters = emitters.toArray(Emitter[]::new);
    this.audit = audit;
  }

  public @Nullable Audit audit() {
    return audit;
  }

  public RuleSpec spec() {
    return spec;
  }

  /** The types of its lookup's parameters. */
  public List<SqlType> parameterTypes() {
    return parameters.stream().map(Expression::type).toList();
  }

  /** The table's columns that the rule reads anywhere. */
  public Set<String> columns() {
    return usage.columns();
  }

  /** The columns whose old value the log must carry. */
  public Set<String> oldColumns() {
    return usage.oldColumns();
  }

  public void apply(RowChange change, Effects out) {
    if (!operations.contains(change.operation())) {
      return;
    }
    Row before = change.before() == null ? UNLOGGED : change.before();
    Row after = change.after() == null ? UNLOGGED : change.after();
    if (change.operation() == Operation.UPDATE) {
      update(before, after, out);
    } else {
      image(change.operation() == Operation.INSERT ? after : before, out);
    }
  }

  /** Runs the actions for one result of the lookup that {@link #apply} asked for. */
  public void applyLookup(Row row, Row found, Effects out) {
    emit(new JoinedRow(row, usage.width(), found), out);
  }

  private void update(Row before, Row after, Effects out) {
    long differences = usage.differences(before, after);
    if (differences == 0) {
      if (usage.countsAnyway(before, after)) {
        image(after, out);
      }
    } else if (!image(before, out) || hasLookup) {
      image(after, out);
    } else if (counts(after, out)) {
      for (int i = 0; i < emitters.length; i++) {
        if (usage.affects(differences, i)) {
          emitters[i].emit(this, after, out);
        }
      }
    }
  }

  /** Returns whether the row counted. */
  private boolean image(Row row, Effects out) {
    if (!counts(row, out)) {
      return false;
    }
    if (hasLookup) {
      askForLookup(row, out);
    } else {
      emit(row, out);
    }
    return true;
  }

  private boolean counts(Row row, Effects out) {
    try {
      return condition == null || condition.holds(row);
    } catch (RuntimeException e) {
      failed(e, out);
      // The sweep that is now owed takes a while, so the keys that are known go at once.
      return true;
    }
  }

  private void askForLookup(Row row, Effects out) {
    List<@Nullable String> values = new ArrayList<>(parameters.size());
    try {
      for (Expression parameter : parameters) {
        values.add(parameter.evaluate(row));
      }
    } catch (RuntimeException e) {
      failed(e, out);
      return;
    }
    out.lookup(this, values, row);
  }

  private void emit(Row row, Effects out) {
    for (Emitter emitter : emitters) {
      emitter.emit(this, row, out);
    }
  }

  void failed(RuntimeException cause, Effects out) {
    // Any other exception comes from a parser, whose message quotes the value.
    out.unknown(
        this,
        cause instanceof Unevaluable known ? known.getMessage() : "a value does not fit its type");
  }

  @Override
  public String toString() {
    return spec.name();
  }
}
