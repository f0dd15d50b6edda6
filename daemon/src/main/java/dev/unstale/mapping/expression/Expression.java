package dev.unstale.mapping.expression;

import dev.unstale.mapping.Row;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression. It is immutable and thread-safe.
 *
 * @param shape the texts that it can give
 * @param literal the source of a quoted literal or NULL, whose type depends on where it is used
 */
public record Expression(SqlType type, Shape shape, Evaluator evaluator, @Nullable Syntax literal) {
  static final String TRUE = "t";
  static final String FALSE = "f";

  /** Gives PostgreSQL's text for the value, or null for NULL. It may throw {@link Unevaluable}. */
  public interface Evaluator {
    @Nullable String evaluate(Row row);
  }

  interface Unary {
    @Nullable String apply(String value);
  }

  interface Binary {
    @Nullable String apply(String left, String right);
  }

  static Expression of(SqlType type, Evaluator evaluator) {
    return new Expression(type, Shapes.of(type.kind()), evaluator, null);
  }

  static Expression of(Kind kind, Evaluator evaluator) {
    return of(SqlType.of(kind), evaluator);
  }

  static Expression text(Shape shape, Evaluator evaluator) {
    return new Expression(SqlType.of(Kind.TEXT), shape, evaluator, null);
  }

  static String bool(boolean value) {
    return value ? TRUE : FALSE;
  }

  public @Nullable String evaluate(Row row) {
    return evaluator.evaluate(row);
  }

  /** Whether a condition is true, as against false or NULL. */
  public boolean holds(Row row) {
    return TRUE.equals(evaluator.evaluate(row));
  }

  boolean is(Kind kind) {
    return type.kind() == kind && !type.array();
  }

  /** Applies a function that gives NULL for NULL. */
  Evaluator then(Unary function) {
    Evaluator operand = evaluator;
    return row -> {
      String value = operand.evaluate(row);
      return value == null ? null : function.apply(value);
    };
  }

  /** Applies a function that gives NULL if either value is NULL. */
  Evaluator with(Expression other, Binary function) {
    Evaluator first = evaluator;
    Evaluator second = other.evaluator;
    return row -> {
      String left = first.evaluate(row);
      String right = left == null ? null : second.evaluate(row);
      return left == null || right == null ? null : function.apply(left, right);
    };
  }
}
