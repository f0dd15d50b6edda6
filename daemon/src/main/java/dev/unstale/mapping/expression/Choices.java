package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType;
import java.util.ArrayList;
import java.util.List;

/** CASE and coalesce, which evaluate only the result that they pick. */
final class Choices {
  private Choices() {}

  static Expression coalesce(List<Expression> arguments) {
    List<Expression> options = unify(arguments, "coalesce");
    return oneOf(
        options,
        row -> {
          for (Expression option : options) {
            String value = option.evaluate(row);
            if (value != null) {
              return value;
            }
          }
          return null;
        });
  }

  /** Takes the operands of {@link Syntax.Form#CASE}. */
  static Expression caseOf(List<Expression> operands) {
    var conditions = new ArrayList<Expression>();
    var written = new ArrayList<Expression>();
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      conditions.add(Conversions.toCondition(operands.get(i), "WHEN"));
      written.add(operands.get(i + 1));
    }
    written.add(operands.get(operands.size() - 1));
    List<Expression> results = unify(written, "CASE");
    return oneOf(
        results,
        row -> {
          int picked = 0;
          while (picked < conditions.size() && !conditions.get(picked).holds(row)) {
            picked++;
          }
          return results.get(picked).evaluate(row);
        });
  }

  private static List<Expression> unify(List<Expression> options, String use) {
    SqlType type = Types.common(options, use);
    return options.stream().map(option -> Conversions.implicit(option, type)).toList();
  }

  private static Expression oneOf(List<Expression> options, Expression.Evaluator evaluator) {
    List<Shape> shapes =
        options.stream()
            .map(Expression::shape)
            .filter(shape -> !shape.equals(Shapes.NOTHING))
            .toList();
    return new Expression(options.get(0).type(), Shape.choice(shapes), evaluator, null);
  }
}
