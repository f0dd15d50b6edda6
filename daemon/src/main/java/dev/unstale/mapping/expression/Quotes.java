package dev.unstale.mapping.expression;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hides from JSqlParser what it misreads between quotes: it splits {@code "a.b"} at the dot, ends a
 * name at a line break, and guesses whether a backslash escapes.
 */
final class Quotes {
  private static final Pattern QUOTED = Pattern.compile("'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"");
  private static final Pattern AWKWARD = Pattern.compile("[%.@`\\\\'\"\\p{Cntrl}]");
  private static final Pattern HIDDEN = Pattern.compile("%x(\\d+)x");

  private Quotes() {}

  /** The SQL with nothing awkward left between its quotes. */
  static String hide(String sql) {
    return QUOTED
        .matcher(sql)
        .replaceAll(quoted -> Matcher.quoteReplacement(inner(quoted.group())));
  }

  /** Restores a part of what {@link #hide} gave. A quote that was doubled comes back single. */
  static String reveal(String part) {
    return HIDDEN
        .matcher(part)
        .replaceAll(
            c -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(c.group(1)))));
  }

  static String without(String sql) {
    return QUOTED.matcher(sql).replaceAll("");
  }

  private static String inner(String quoted) {
    String quote = quoted.substring(0, 1);
    String content = quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
    return quote
        + AWKWARD.matcher(content).replaceAll(c -> "%x" + (int) c.group().charAt(0) + "x")
        + quote;
  }
}
