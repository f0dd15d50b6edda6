package dev.unstale.mapping.expression;

import java.util.Locale;
import java.util.function.IntUnaryOperator;

/** Text functions. Like PostgreSQL's, they count code points and map case one by one. */
final class Texts {
  /** Nested replacements multiply a text's length, and must not exhaust the heap. */
  private static final int MAX_GROWTH = 1 << 20;

  private Texts() {}

  static String lower(String text) {
    return isAscii(text) ? text.toLowerCase(Locale.ROOT) : map(text, Character::toLowerCase);
  }

  static String upper(String text) {
    return isAscii(text) ? text.toUpperCase(Locale.ROOT) : map(text, Character::toUpperCase);
  }

  static String unpadded(String text) {
    return trim(text, " ", false, true);
  }

  static String trim(String text, String characters, boolean leading, boolean trailing) {
    int start = 0;
    int end = text.length();
    while (leading && start < end && characters.indexOf(text.codePointAt(start)) >= 0) {
      start += Character.charCount(text.codePointAt(start));
    }
    while (trailing && start < end && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end -= Character.charCount(text.codePointBefore(end));
    }
    return text.substring(start, end);
  }

  /** The first characters, or all but the last ones if the count is negative. */
  static String left(String text, long count) {
    int length = text.codePointCount(0, text.length());
    long kept = count < 0 ? Math.max(0, length + count) : Math.min(length, count);
    return text.substring(0, text.offsetByCodePoints(0, (int) kept));
  }

  static String replace(String text, String from, String to, boolean ignoreCase) {
    String haystack = ignoreCase ? lower(text) : text;
    String needle = ignoreCase ? lower(from) : from;
    int found = from.isEmpty() ? -1 : haystack.indexOf(needle);
    if (found < 0) {
      return text;
    }
    var result = new StringBuilder();
    int done = 0;
    for (; found >= 0; found = haystack.indexOf(needle, done)) {
      result.append(text, done, found).append(to);
      done = found + from.length();
      if (result.length() - done > MAX_GROWTH) {
        throw new Unevaluable("replace grew a text by more than a million characters");
      }
    }
    return result.append(text, done, text.length()).toString();
  }

  /** Orders by code point, as the C collation does. */
  static int compare(String a, String b) {
    for (int i = 0; i < a.length() && i < b.length(); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return a.codePointAt(i) - b.codePointAt(i);
      }
    }
    return a.length() - b.length();
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }

  private static String map(String text, IntUnaryOperator mapping) {
    var result = new StringBuilder(text.length());
    text.codePoints().map(mapping).forEach(result::appendCodePoint);
    return result.toString();
  }
}
