package dev.unstale.source.kafka;

import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.source.CapturedColumn;
import dev.unstale.source.Clocks;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** Reads dates and times in whichever {@code time.precision.mode} they were written. */
final class Moments {
  private static final String SETTING =
      "value.converter.schemas.enable=true, and leave time.precision.mode at its default,";
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MILLIS_PER_DAY = 86_400_000;

  /** As milliseconds this is in the year 5138, and as microseconds in 1973. */
  private static final long MOST_MILLIS = 100_000_000_000_000L;

  /** Beyond the years that PostgreSQL can store, which is where Debezium puts infinity. */
  private static final int LAST_DATE_YEAR = 5_874_897;

  private static final int LAST_TIMESTAMP_YEAR = 294_276;
  private static final int FIRST_YEAR = -4713;
  private static final long INFINITE = 9_223_372_036_000_000_000L;

  private Moments() {}

  static String ofString(String text, Kind kind) {
    if (text.endsWith("infinity")) {
      return text;
    }
    return switch (kind) {
      case DATE -> date(LocalDate.parse(text, DateTimeFormatter.ISO_DATE));
      case TIME -> time(LocalTime.parse(text, DateTimeFormatter.ISO_TIME).toNanoOfDay() / 1000);
      default ->
          timestamp(
              OffsetDateTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime(),
              kind == Kind.TIMESTAMPTZ ? "+00" : "");
    };
  }

  /** {@code type} is the name that the record's schema gives it, or empty. */
  static String ofOther(String json, CapturedColumn column, String type) {
    if (json.startsWith("{")) {
      throw new Values.Ambiguous("is a structure", SETTING);
    }
    long number = Long.parseLong(json);
    Kind kind = column.type().kind();
    if (kind == Kind.DATE) {
      return date(LocalDate.ofEpochDay(number));
    }
    if (number > INFINITE || number < -INFINITE) {
      return number > 0 ? "infinity" : "-infinity";
    }
    boolean fine = column.scale().orElse(6) > 3;
    ChronoUnit unit = type.isEmpty() ? usualUnit(number, kind, fine) : unitOf(type, fine);
    LocalDateTime moment = EPOCH.plus(number, unit);
    return kind == Kind.TIME
        ? time(ChronoUnit.MICROS.between(EPOCH, moment))
        : timestamp(moment, "");
  }

  private static ChronoUnit unitOf(String type, boolean fine) {
    if (type.contains("Nano") || type.contains("Micro")) {
      return type.contains("Nano") ? ChronoUnit.NANOS : ChronoUnit.MICROS;
    }
    if (fine && type.startsWith("org.apache.kafka")) {
      throw new Values.Ambiguous("was cut to milliseconds", SETTING);
    }
    return ChronoUnit.MILLIS;
  }

  /** The unit of the default mode, unless the number looks as if it were of another. */
  private static ChronoUnit usualUnit(long number, Kind kind, boolean fine) {
    long bound = kind == Kind.TIME ? MILLIS_PER_DAY + 1 : 3 * MOST_MILLIS;
    long size = Math.abs(number);
    // MySQL's times run to 838 hours.
    long most = kind == Kind.TIME ? 35_000 * bound : 1000 * bound;
    boolean fits = fine ? size >= Math.min(bound, MOST_MILLIS) && size < most : size < bound;
    if (number != 0 && !fits) {
      throw new Values.Ambiguous("may be in another unit of time", SETTING);
    }
    return fine ? ChronoUnit.MICROS : ChronoUnit.MILLIS;
  }

  private static String date(LocalDate date) {
    if (date.getYear() > LAST_DATE_YEAR || date.getYear() < FIRST_YEAR) {
      return date.getYear() > 0 ? "infinity" : "-infinity";
    }
    return day(date) + era(date);
  }

  private static String timestamp(LocalDateTime moment, String zone) {
    if (moment.getYear() > LAST_TIMESTAMP_YEAR || moment.getYear() < FIRST_YEAR) {
      return moment.getYear() > 0 ? "infinity" : "-infinity";
    }
    LocalDate date = moment.toLocalDate();
    return day(date) + " " + time(moment.toLocalTime().toNanoOfDay() / 1000) + zone + era(date);
  }

  private static String day(LocalDate date) {
    int year = date.getYear() > 0 ? date.getYear() : 1 - date.getYear();
    return Clocks.date(year, date.getMonthValue(), date.getDayOfMonth()).toString();
  }

  private static String era(LocalDate date) {
    return date.getYear() > 0 ? "" : " BC";
  }

  private static String time(long micros) {
    long length = Math.abs(micros);
    int seconds = Math.toIntExact(length / MICROS_PER_SECOND);
    return Clocks.clock(
            new StringBuilder(micros < 0 ? "-" : ""),
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            (int) (length % MICROS_PER_SECOND))
        .toString();
  }
}
