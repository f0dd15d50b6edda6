package dev.unstale.mapping.expression;

import dev.unstale.mapping.Row;
import dev.unstale.mapping.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A boolean column. MySQL's is a {@code TINYINT(1)}, which can hold other numbers than 0 and 1. A
 * row then has that number as its text, and only a cast to an integer can read it.
 */
record Flag(String column, Expression.Evaluator unchecked) implements Expression.Evaluator {
  @Override
  public @Nullable String evaluate(Row row) {
    String value = unchecked.evaluate(row);
    if (value != null && !value.equals(Expression.TRUE) && !value.equals(Expression.FALSE)) {
      throw new Unevaluable(
          "column \""
              + column
              + "\" holds more than 0 and 1; write "
              + column
              + "::int in the rule");
    }
    return value;
  }

  /** As {@code ::int}. */
  static Expression toInteger(Expression from) {
    Expression.Evaluator source =
        from.evaluator() instanceof Flag flag ? flag.unchecked : from.evaluator();
    return Expression.of(
        SqlType.Kind.INTEGER,
        Expression.of(from.type(), source)
            .then(
                value ->
                    value.equals(Expression.TRUE)
                        ? "1"
                        : value.equals(Expression.FALSE) ? "0" : value));
  }
}
