package dev.unstale.source.mysql;

import dev.unstale.source.Clocks;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Prints the binlog's dates and times as a row's text. A timestamp of all zeros is NULL, as drivers
 * read it. {@code fraction} is the number of bytes after the whole seconds.
 */
final class Times {
  private static final int[] MICROS_PER_UNIT = {0, 10_000, 100, 1};

  private Times() {}

  static String date(byte[] bytes, int at) {
    int packed = (int) Bytes.little(bytes, at, 3);
    return Clocks.date(packed >> 9, packed >> 5 & 15, packed & 31).toString();
  }

  static String time(byte[] bytes, int at, int fraction) {
    int bits = fraction * Byte.SIZE;
    long signed = Bytes.big(bytes, at, 3 + fraction) - (0x80_0000L << bits);
    long length = Math.abs(signed);
    int whole = (int) (length >> bits);
    StringBuilder text = new StringBuilder(signed < 0 ? "-" : "");
    return Clocks.clock(
            text,
            whole >> 12,
            whole >> 6 & 63,
            whole & 63,
            (int) (length - ((long) whole << bits)) * MICROS_PER_UNIT[fraction])
        .toString();
  }

  static @Nullable String datetime(byte[] bytes, int at, int fraction) {
    long packed = Bytes.big(bytes, at, 5) - (1L << 39);
    int months = (int) (packed >> 22);
    int rest = (int) packed;
    return packed == 0
        ? null
        : Clocks.clock(
                Clocks.date(months / 13, months % 13, rest >> 17 & 31).append(' '),
                rest >> 12 & 31,
                rest >> 6 & 63,
                rest & 63,
                micros(bytes, at + 5, fraction))
            .toString();
  }

  static @Nullable String timestamp(byte[] bytes, int at, int fraction) {
    long seconds = Bytes.big(bytes, at, 4);
    LocalDateTime utc = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    StringBuilder day =
        Clocks.date(utc.getYear(), utc.getMonthValue(), utc.getDayOfMonth()).append(' ');
    return seconds == 0
        ? null
        : Clocks.clock(
                day,
                utc.getHour(),
                utc.getMinute(),
                utc.getSecond(),
                micros(bytes, at + 4, fraction))
            + "+00";
  }

  private static int micros(byte[] bytes, int at, int fraction) {
    return (int) Bytes.big(bytes, at, fraction) * MICROS_PER_UNIT[fraction];
  }
}
