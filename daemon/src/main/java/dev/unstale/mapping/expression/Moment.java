package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType.Kind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A date or a timestamp, in UTC. One without a zone is taken to be in UTC. */
record Moment(long epochSecond, int micros) implements Comparable<Moment> {
  private static final Moment INFINITY = new Moment(Long.MAX_VALUE, 0);
  private static final Moment MINUS_INFINITY = new Moment(Long.MIN_VALUE, 0);

  private static final Pattern WRITTEN =
      Pattern.compile(
          "(\\d{4,7}-\\d\\d-\\d\\d)(?:[ T]([01]\\d|2[0-3])(:[0-5]\\d)(:[0-5]\\d(?:\\.\\d{1,6})?)?"
              + " ?(?:Z|UTC|([+-]\\d\\d)(?::?(\\d\\d(?::\\d\\d)?))?)?)?( BC)?");

  /**
   * Reads what PostgreSQL prints: {@code 2026-01-02[ 03:04:05[.12][+05[:30[:00]]]][ BC]}. It is on
   * the path of every row, where a DateTimeFormatter would cost more than the rest of the rule.
   */
  static Moment read(String text) {
    if (text.endsWith("infinity")) {
      return text.charAt(0) == '-' ? MINUS_INFINITY : INFINITY;
    }
    boolean bc = text.endsWith(" BC");
    int end = text.length() - (bc ? 3 : 0);
    int at = text.indexOf('-');
    int year = Integer.parseInt(text, 0, at, 10);
    LocalDate date = LocalDate.of(bc ? 1 - year : year, pair(text, at + 1), pair(text, at + 4));
    long seconds = date.toEpochDay() * 86_400;
    int micros = 0;
    at += 6;
    if (at < end) {
      seconds += clock(text, at + 1, at + 9);
      at += 9;
    }
    if (at < end && text.charAt(at) == '.') {
      for (int unit = 100_000; ++at < end && Character.isDigit(text.charAt(at)); unit /= 10) {
        micros += unit * (text.charAt(at) - '0');
      }
    }
    if (at < end) {
      seconds += (text.charAt(at) == '-' ? 1L : -1L) * clock(text, at + 1, end);
    }
    return new Moment(seconds, micros);
  }

  /** Turns an ISO date or timestamp, as people write them, into one that {@link #read} takes. */
  static String literal(String text, Kind kind) {
    if (text.equals("infinity") || text.equals("-infinity")) {
      return text;
    }
    Matcher parts = WRITTEN.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a date");
    }
    var printed = new StringBuilder(parts.group(1));
    if (kind != Kind.DATE && parts.group(2) != null) {
      printed.append(' ').append(parts.group(2)).append(parts.group(3));
      printed.append(parts.group(4) == null ? ":00" : parts.group(4));
      if (kind == Kind.TIMESTAMPTZ && parts.group(5) != null) {
        printed.append(parts.group(5)).append(parts.group(6) == null ? "" : ":" + parts.group(6));
      }
    }
    String result = printed.append(parts.group(7) == null ? "" : " BC").toString();
    var unused = read(result);
    return result;
  }

  boolean isFinite() {
    return epochSecond != Long.MAX_VALUE && epochSecond != Long.MIN_VALUE;
  }

  /** The time since 1970, rounded down. */
  long epoch(int unitsPerSecond) {
    if (!isFinite()) {
      throw new Unevaluable("an infinite timestamp has no epoch");
    }
    return epochSecond * unitsPerSecond + micros / (1_000_000 / unitsPerSecond);
  }

  LocalDateTime utc() {
    return LocalDateTime.ofEpochSecond(epochSecond, micros * 1000, ZoneOffset.UTC);
  }

  @Override
  public int compareTo(Moment other) {
    int order = Long.compare(epochSecond, other.epochSecond);
    return order != 0 ? order : Integer.compare(micros, other.micros);
  }

  /** The seconds in {@code HH[:MM[:SS]]}. */
  private static int clock(String text, int start, int end) {
    int seconds = 0;
    for (int at = start, unit = 3600; at < end; at += 3, unit /= 60) {
      seconds += unit * pair(text, at);
    }
    return seconds;
  }

  private static int pair(String text, int at) {
    int tens = text.charAt(at) - '0';
    int ones = text.charAt(at + 1) - '0';
    if (tens < 0 || tens > 9 || ones < 0 || ones > 9) {
      throw new IllegalArgumentException("not a timestamp");
    }
    return 10 * tens + ones;
  }
}
