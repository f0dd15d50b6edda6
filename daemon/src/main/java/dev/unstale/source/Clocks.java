package dev.unstale.source;

/** Prints dates and times of day as a row's text has them. */
public final class Clocks {
  private Clocks() {}

  public static StringBuilder date(int year, int month, int day) {
    return pad(pad(pad(new StringBuilder(32), year, 4).append('-'), month, 2).append('-'), day, 2);
  }

  public static StringBuilder clock(
      StringBuilder text, int hour, int minute, int second, int micros) {
    pad(pad(pad(text, hour, 2).append(':'), minute, 2).append(':'), second, 2);
    if (micros != 0) {
      pad(text.append('.'), micros, 6);
      while (text.charAt(text.length() - 1) == '0') {
        text.setLength(text.length() - 1);
      }
    }
    return text;
  }

  private static StringBuilder pad(StringBuilder text, int number, int width) {
    String digits = Integer.toString(number);
    return text.append("000000", 0, Math.max(0, width - digits.length())).append(digits);
  }
}
