package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;

/** Comparisons, and the three-valued logic that joins them. */
final class Comparisons {
  private Comparisons() {}

  static Expression compare(String operator, Expression left, Expression right) {
    SqlType type = Arithmetic.operandType(operator, left, right);
    IntPredicate holds =
        switch (operator) {
          case "=" -> order -> order == 0;
          case "<>" -> order -> order != 0;
          case "<" -> order -> order < 0;
          case "<=" -> order -> order <= 0;
          case ">" -> order -> order > 0;
          default -> order -> order >= 0;
        };
    if (Floats.isFloat(type)) {
      // Adding zero turns -0 into 0. NaN is the greatest value in Java and in PostgreSQL.
      Floats.Operation test = (a, b) -> Expression.bool(holds.test(Double.compare(a + 0, b + 0)));
      return Expression.of(Kind.BOOLEAN, Floats.combine(left, right, type.kind(), test));
    }
    Comparator<String> order = order(type, operator);
    return Expression.of(
        Kind.BOOLEAN,
        Conversions.implicit(left, type)
            .with(
                Conversions.implicit(right, type),
                (a, b) -> Expression.bool(holds.test(order.compare(a, b)))));
  }

  /** Tests the first operand against the others. */
  static Expression in(List<Expression> operands) {
    SqlType type = Types.common(operands, "IN");
    List<Expression> options = operands.subList(1, operands.size());
    return any(
        Expression.TRUE,
        options.stream()
            .map(option -> options.size() == 1 ? option : Conversions.implicit(option, type))
            .map(option -> compare("=", operands.get(0), option))
            .toList());
  }

  /** OR if true decides, AND if false does. */
  static Expression any(String decisive, List<Expression> conditions) {
    Expression[] all = conditions.toArray(Expression[]::new);
    String otherwise = not(decisive);
    return Expression.of(
        Kind.BOOLEAN,
        row -> {
          boolean sawNull = false;
          for (Expression condition : all) {
            String value = condition.evaluate(row);
            if (decisive.equals(value)) {
              return decisive;
            }
            sawNull |= value == null;
          }
          return sawNull ? null : otherwise;
        });
  }

  static String not(String value) {
    return Expression.bool(!value.equals(Expression.TRUE));
  }

  private static Comparator<String> order(SqlType type, String operator) {
    if (type.array() || Types.isJson(type)) {
      throw new InvalidExpression(
          "mappings cannot compare %s; %s"
              .formatted(
                  Types.name(type),
                  type.array() ? "list the column under \"changed\"" : "take text out with ->>"));
    }
    Kind kind = type.kind();
    if ((kind == Kind.ENUM || kind == Kind.OTHER) && !List.of("=", "<>").contains(operator)) {
      throw new InvalidExpression(
          "only the database knows the order of this type; use =, <> or IN in place of "
              + operator);
    }
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT -> Comparisons::integers;
      case DECIMAL -> Comparisons::decimals;
      case DATE, TIMESTAMP, TIMESTAMPTZ -> Comparator.comparing(Moment::read);
      case CHAR -> Comparator.comparing(Texts::unpadded, Texts::compare);
      case CITEXT -> Comparator.comparing(Texts::lower, Texts::compare);
      default -> Texts::compare;
    };
  }

  /** Printed integers have no leading zeros, so their text orders them. */
  private static int integers(String a, String b) {
    boolean negative = a.charAt(0) == '-';
    if (negative != (b.charAt(0) == '-')) {
      return negative ? -1 : 1;
    }
    int size = a.length() == b.length() ? a.compareTo(b) : a.length() - b.length();
    return negative ? -size : size;
  }

  private static int decimals(String a, String b) {
    return Floats.isFinite(a) && Floats.isFinite(b)
        ? new BigDecimal(a).compareTo(new BigDecimal(b))
        : Double.compare(Arithmetic.signOf(a), Arithmetic.signOf(b));
  }
}
