package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Floating-point numbers in PostgreSQL's spelling. */
final class Floats {
  interface Operation {
    String apply(double left, double right);
  }

  private Floats() {}

  static boolean isFloat(SqlType type) {
    return !type.array() && (type.kind() == Kind.REAL || type.kind() == Kind.DOUBLE);
  }

  static boolean isFinite(String number) {
    return !number.equals("NaN") && !number.equals("Infinity") && !number.equals("-Infinity");
  }

  static double read(String number, Kind kind) {
    return kind == Kind.REAL ? Float.parseFloat(number) : Double.parseDouble(number);
  }

  static String print(double exact, Kind kind) {
    boolean real = kind == Kind.REAL;
    double value = real ? (float) exact : exact;
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    if (value == 0) {
      return 1 / value < 0 ? "-0" : "0";
    }
    BigDecimal number = shortest(Math.abs(value), real).stripTrailingZeros();
    String sign = value < 0 ? "-" : "";
    int exponent = number.precision() - number.scale() - 1;
    if (exponent >= -4 && exponent < (real ? 6 : 15)) {
      return sign + number.toPlainString();
    }
    return sign
        + number.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  /**
   * The fewest digits that lie nearer to this value than to either neighbour. Java's printers also
   * accept digits exactly halfway, and so write 1e23 where PostgreSQL has 9.999999999999999e+22.
   */
  private static BigDecimal shortest(double value, boolean real) {
    var exact = new BigDecimal(value);
    var above = new BigDecimal(real ? Math.ulp((float) value) : Math.ulp(value));
    var below =
        new BigDecimal(value - (real ? Math.nextDown((float) value) : Math.nextDown(value)));
    for (int digits = 1; ; digits++) {
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal candidate = exact.round(new MathContext(digits, mode));
        BigDecimal error = candidate.subtract(exact);
        if (error.add(error).abs().compareTo(error.signum() < 0 ? below : above) < 0) {
          return candidate;
        }
      }
    }
  }

  /** Applies an operation to two operands, without printing them as the wider type first. */
  static Expression.Evaluator combine(Expression left, Expression right, Kind kind, Operation op) {
    Kind leftKind = left.literal() == null ? left.type().kind() : kind;
    Kind rightKind = right.literal() == null ? right.type().kind() : kind;
    return Conversions.implicit(left, SqlType.of(leftKind))
        .with(
            Conversions.implicit(right, SqlType.of(rightKind)),
            (a, b) -> op.apply(read(a, leftKind), read(b, rightKind)));
  }
}
