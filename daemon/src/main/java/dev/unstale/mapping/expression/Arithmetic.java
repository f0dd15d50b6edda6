package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The operators {@code + - * / %}. */
final class Arithmetic {
  private Arithmetic() {}

  static Expression apply(char operator, Expression left, Expression right) {
    for (Expression operand : List.of(left, right)) {
      boolean typed =
          operand.literal() == null || (left.literal() != null && right.literal() != null);
      if (typed && !Types.isNumber(operand.type())) {
        throw Functions.wrongType(
            String.valueOf(operator),
            "numbers",
            operand,
            Types.isMoment(operand.type())
                ? "turn it into one with epoch(…)"
                : "cast it, as in x::integer, or use || to join text");
      }
    }
    SqlType type = operandType(String.valueOf(operator), left, right);
    Kind kind = type.kind();
    boolean floating = Floats.isFloat(type);
    if (floating && operator == '%') {
      throw new InvalidExpression("a float has no remainder; use an integer or a numeric");
    }
    if (floating) {
      return Expression.of(
          type, Floats.combine(left, right, kind, (a, b) -> floats(operator, a, b, kind)));
    }
    Expression.Binary function =
        kind == Kind.DECIMAL
            ? (a, b) -> decimals(operator, a, b)
            : (a, b) -> checked(integers(operator, Long.parseLong(a), Long.parseLong(b)), kind);
    return Expression.of(
        type, Conversions.implicit(left, type).with(Conversions.implicit(right, type), function));
  }

  static Expression negate(Expression operand) {
    Syntax minusOne = Syntax.of(Syntax.Form.STRING, "-1");
    if (!Types.isNumber(operand.type())) {
      throw new InvalidExpression(
          "- does not work on " + Types.name(operand.type()) + "; use a number");
    }
    return apply('*', operand, ExpressionCompiler.literal(minusOne));
  }

  /** Like the common type, but an operator widens a real that meets another kind of number. */
  static SqlType operandType(String operator, Expression left, Expression right) {
    SqlType type = Types.common(List.of(left, right), operator);
    boolean mixed =
        left.literal() == null && right.literal() == null && !left.type().equals(right.type());
    return mixed && type.kind() == Kind.REAL ? SqlType.of(Kind.DOUBLE) : type;
  }

  static String checked(long value, Kind kind) {
    if ((kind == Kind.SMALLINT && value != (short) value)
        || (kind == Kind.INTEGER && value != (int) value)) {
      throw outOfRange();
    }
    return Long.toString(value);
  }

  private static long integers(char operator, long a, long b) {
    requireDivisor(operator, b != 0);
    try {
      return switch (operator) {
        case '+' -> Math.addExact(a, b);
        case '-' -> Math.subtractExact(a, b);
        case '*' -> Math.multiplyExact(a, b);
        case '/' -> b == -1 ? Math.negateExact(a) : a / b;
        default -> a % b;
      };
    } catch (ArithmeticException e) {
      throw outOfRange();
    }
  }

  private static String floats(char operator, double a, double b, Kind kind) {
    requireDivisor(operator, b != 0 || Double.isNaN(a));
    double result =
        switch (operator) {
          case '+' -> a + b;
          case '-' -> a - b;
          case '*' -> a * b;
          case '/' -> a / b;
          default -> a % b;
        };
    String printed = Floats.print(result, kind);
    if (Double.isFinite(a) && Double.isFinite(b) && !Floats.isFinite(printed)) {
      throw outOfRange();
    }
    return printed;
  }

  private static String decimals(char operator, String left, String right) {
    if (!Floats.isFinite(left) || !Floats.isFinite(right)) {
      if (operator == '%' && Floats.isFinite(left) && !right.equals("NaN")) {
        return left;
      }
      String result = floats(operator, signOf(left), signOf(right), Kind.DOUBLE);
      return Floats.isFinite(result) ? "0" : result;
    }
    var a = new BigDecimal(left);
    var b = new BigDecimal(right);
    requireDivisor(operator, b.signum() != 0);
    BigDecimal result =
        switch (operator) {
          case '+' -> a.add(b);
          case '-' -> a.subtract(b);
          case '*' -> a.multiply(b);
          case '/' -> a.divide(b, quotientScale(a, b), RoundingMode.HALF_UP);
          default ->
              a.remainder(b).setScale(Math.max(a.scale(), b.scale()), RoundingMode.UNNECESSARY);
        };
    return result.toPlainString();
  }

  /** Beside an infinity, only the sign of a finite number matters. */
  static double signOf(String decimal) {
    return Floats.isFinite(decimal)
        ? new BigDecimal(decimal).signum()
        : Double.parseDouble(decimal);
  }

  /** PostgreSQL aims at 16 significant digits, estimated from the leading digits in base 10000. */
  private static int quotientScale(BigDecimal a, BigDecimal b) {
    int weight = weight(a) - weight(b) - (leadingDigit(a) <= leadingDigit(b) ? 1 : 0);
    return Math.min(1000, Math.max(16 - 4 * weight, Math.max(a.scale(), b.scale())));
  }

  private static int weight(BigDecimal number) {
    return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, 4);
  }

  private static int leadingDigit(BigDecimal number) {
    return number.abs().scaleByPowerOfTen(-4 * weight(number)).intValue();
  }

  private static void requireDivisor(char operator, boolean usable) {
    if (!usable && (operator == '/' || operator == '%')) {
      throw new Unevaluable("division by zero");
    }
  }

  private static Unevaluable outOfRange() {
    return new Unevaluable("a number is out of its type's range");
  }
}
