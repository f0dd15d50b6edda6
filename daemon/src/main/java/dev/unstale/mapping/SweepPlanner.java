package dev.unstale.mapping;

import dev.unstale.mapping.Action.Kind;
import dev.unstale.mapping.Sweep.Target;
import dev.unstale.mapping.expression.ExpressionCompiler;
import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Scope;
import dev.unstale.mapping.expression.Shape;
import dev.unstale.mapping.expression.Shapes;
import dev.unstale.mapping.expression.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Works out a rule's sweep. A key may fit templates of several actions, above all under a glob. It
 * then belongs to the template with the most fixed text, and on a tie not to unlink: unlinking a
 * counter, a stamp or a tag set would bring stale entries back to life.
 */
final class SweepPlanner {
  private static final Comparator<Derived> STRONGEST_FIRST =
      Comparator.comparingInt((Derived derived) -> -derived.spec().key().fixedLength())
          .thenComparing(derived -> derived.spec().kind() == Kind.UNLINK);

  private record Derived(ActionSpec spec, Target target) {}

  private final Definition rule;
  private final List<Column> columns = new ArrayList<>();
  private final List<Derived> derived = new ArrayList<>();

  SweepPlanner(Definition rule, @Nullable Table table, List<Column> lookupColumns) {
    this.rule = rule;
    columns.addAll(table == null ? List.of() : table.columns());
    columns.addAll(lookupColumns);
    for (ActionSpec spec : rule.actions()) {
      if (spec.kind() != Kind.PUBLISH) {
        rule.prefixes().forEach(prefix -> derived.add(new Derived(spec, target(spec, prefix))));
      }
    }
  }

  List<Target> templates() {
    return derived.stream().map(Derived::target).toList();
  }

  Sweep sweep() {
    if (!rule.reset().isEmpty()) {
      return new Sweep(commands(rule.reset()), List.of());
    }
    List<Derived> open = derived.stream().filter(each -> !each.spec().isFixed()).toList();
    List<Derived> owners = derived.stream().sorted(STRONGEST_FIRST).toList();
    return new Sweep(
        commands(rule.actions()),
        rule.globs().isEmpty() ? narrow(open, owners) : globbed(open, owners));
  }

  private List<Command> commands(List<ActionSpec> specs) {
    var commands = new ArrayList<Command>();
    for (ActionSpec spec : specs) {
      if (spec.isFixed()) {
        for (String prefix : spec.prefixes(rule.prefixes())) {
          commands.add(spec.command(rule.action(spec.kind()), prefix));
        }
      }
    }
    return commands;
  }

  private static List<Target> narrow(List<Derived> open, List<Derived> owners) {
    var targets = new ArrayList<Target>();
    for (Derived each : open) {
      Target target = each.target();
      KeyPattern key = target.key();
      for (Derived rival : owners.subList(0, owners.indexOf(each))) {
        KeyPattern claimed = rival.target().key();
        if (rival.spec().kind() != each.spec().kind() && claimed.mayOverlap(key)) {
          key = key.onlyWhere(candidate -> !claimed.matches(candidate));
        }
      }
      targets.add(new Target(target.action(), key, target.field(), target.memberPrefix()));
    }
    return targets;
  }

  private List<Target> globbed(List<Derived> open, List<Derived> owners) {
    List<Kind> kinds =
        open.stream()
            .filter(each -> !each.spec().key().isFixed())
            .map(each -> each.spec().kind())
            .distinct()
            .toList();
    List<KeyPattern> claims = owners.stream().map(each -> each.target().key().widened()).toList();
    List<KeyPattern> globs = globs();
    var targets = new LinkedHashMap<List<Object>, Target>();
    for (Derived each : open) {
      Target target = each.target();
      Kind kind = each.spec().kind();
      // A key that fits no template goes to unlink, or to the only action that there is.
      boolean takesRest = kind == Kind.UNLINK || kinds.equals(List.of(kind));
      var keys = new ArrayList<KeyPattern>();
      for (KeyPattern glob : globs) {
        if (!each.spec().key().isFixed() && (takesRest || glob.mayOverlap(target.key()))) {
          keys.add(
              glob.onlyWhere(
                  key -> owner(key, owners, claims).map(kind::equals).orElse(takesRest)));
        }
      }
      if (keys.isEmpty()) {
        // The globs are about other keys, and leaving these out would be a silent gap.
        keys.add(target.key());
      }
      KeyPattern field = target.field() == null ? null : target.field().widened();
      for (KeyPattern key : keys) {
        targets.putIfAbsent(
            List.of(kind, key.toString(), field + " " + target.memberPrefix()),
            new Target(target.action(), key, field, target.memberPrefix()));
      }
    }
    return List.copyOf(targets.values());
  }

  private static Optional<Kind> owner(String key, List<Derived> owners, List<KeyPattern> claims) {
    for (int i = 0; i < owners.size(); i++) {
      if (claims.get(i).matches(key)) {
        return Optional.of(owners.get(i).spec().kind());
      }
    }
    return Optional.empty();
  }

  private List<KeyPattern> globs() {
    var globs = new ArrayList<KeyPattern>();
    for (String prefix : rule.prefixes()) {
      for (String glob : rule.globs()) {
        globs.add(new KeyPattern(Shape.sequence(new Shape.Literal(prefix), Glob.parse(glob))));
      }
    }
    return globs;
  }

  private Target target(ActionSpec spec, String prefix) {
    Template argument = spec.argument();
    return new Target(
        rule.action(spec.kind()),
        pattern(prefix, spec.key()),
        argument != null && spec.kind() == Kind.STAMP ? pattern("", argument) : null,
        argument != null && spec.kind() == Kind.PURGE ? argument.head() : null);
  }

  private KeyPattern pattern(String prefix, Template template) {
    List<Shape> shapes = template.placeholders().stream().map(p -> shape(p.syntax())).toList();
    return new KeyPattern(Shape.sequence(new Shape.Literal(prefix), template.shape(shapes)));
  }

  private Shape shape(Syntax syntax) {
    try {
      return ExpressionCompiler.keyText(syntax, new Scope(new Scope.Owner("", ""), columns))
          .shape();
    } catch (InvalidExpression e) {
      return Shapes.untyped(syntax);
    }
  }
}
