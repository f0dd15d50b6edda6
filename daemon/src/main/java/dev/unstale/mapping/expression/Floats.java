package dev.unstale.mapping.expression;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.unstale.mapping.SqlType.Kind;
import java.math.BigDecimal;

/** Floating-point numbers in PostgreSQL's spelling. */
final class Floats {
  private Floats() {}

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
    // Java 17's own toString sometimes prints more digits than it needs.
    String shortest =
        real ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
    BigDecimal number = new BigDecimal(shortest).stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    if (exponent >= -4 && exponent < (real ? 6 : 15)) {
      return number.toPlainString();
    }
    return number.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}
