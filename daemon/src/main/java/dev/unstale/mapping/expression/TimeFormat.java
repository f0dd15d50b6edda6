package dev.unstale.mapping.expression;

import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code to_char} format. PostgreSQL copies letters that it does not know and reads others as
 * patterns by surprise (the TH in {@code DDTHH24}), so any letter outside a pattern is refused.
 */
final class TimeFormat {
  private interface Printer {
    void print(LocalDateTime time, StringBuilder out);
  }

  private record Field(Shape shape, Printer printer) {}

  private record Numeral(int width, int maxWidth, ToIntFunction<LocalDateTime> value) {}

  private static final Map<String, Numeral> NUMBERS = new HashMap<>();
  private static final Map<String, Field> WORDS = new HashMap<>();

  static {
    number("YYYY", 4, 7, time -> yearOfEra(time.getYear()));
    number("YY", 2, 2, time -> yearOfEra(time.getYear()) % 100);
    number("IYYY", 4, 7, time -> yearOfEra(time.get(IsoFields.WEEK_BASED_YEAR)));
    number("Q", 1, 1, time -> (time.getMonthValue() + 2) / 3);
    number("MM", 2, 2, LocalDateTime::getMonthValue);
    number("IW", 2, 2, time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    number("DDD", 3, 3, LocalDateTime::getDayOfYear);
    number("DD", 2, 2, LocalDateTime::getDayOfMonth);
    number("HH24", 2, 2, LocalDateTime::getHour);
    number("HH12", 2, 2, time -> (time.getHour() + 11) % 12 + 1);
    number("HH", 2, 2, time -> (time.getHour() + 11) % 12 + 1);
    number("MI", 2, 2, LocalDateTime::getMinute);
    number("SS", 2, 2, LocalDateTime::getSecond);
    number("SSSS", 1, 5, time -> time.toLocalTime().toSecondOfDay());
    number("SSSSS", 1, 5, time -> time.toLocalTime().toSecondOfDay());
    number("MS", 3, 3, time -> time.get(ChronoField.MILLI_OF_SECOND));
    number("US", 6, 6, time -> time.get(ChronoField.MICRO_OF_SECOND));
    words("Mon", "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", t -> t.getMonthValue() - 1);
    words("Dy", "Mon Tue Wed Thu Fri Sat Sun", time -> time.getDayOfWeek().getValue() - 1);
    words("AM", "AM PM", time -> time.getHour() / 12);
    words("PM", "AM PM", time -> time.getHour() / 12);
  }

  private static final List<String> LONGEST_FIRST =
      Stream.concat(NUMBERS.keySet().stream(), WORDS.keySet().stream())
          .sorted(Comparator.comparingInt(String::length).reversed())
          .toList();

  private final Printer[] printers;
  private final Shape shape;

  TimeFormat(String format) {
    var fields = new ArrayList<Field>();
    for (int at = 0; at < format.length(); ) {
      at = readField(format, at, fields);
    }
    printers = fields.stream().map(Field::printer).toArray(Printer[]::new);
    shape = Shapes.named(format, Shape.sequence(fields.stream().map(Field::shape).toList()));
  }

  Shape shape() {
    return shape;
  }

  @Nullable String print(Moment moment) {
    if (!moment.isFinite()) {
      return null;
    }
    LocalDateTime time = moment.utc();
    var out = new StringBuilder(32);
    for (Printer printer : printers) {
      printer.print(time, out);
    }
    return out.toString();
  }

  private static int readField(String format, int at, List<Field> fields) {
    boolean unpadded = format.startsWith("FM", at) || format.startsWith("fm", at);
    int start = unpadded ? at + 2 : at;
    for (String name : LONGEST_FIRST) {
      if (format.startsWith(name, start)) {
        Numeral number = NUMBERS.get(name);
        // FM leaves the zeros of a fraction alone.
        boolean fraction = name.equalsIgnoreCase("MS") || name.equalsIgnoreCase("US");
        fields.add(number == null ? WORDS.get(name) : digits(number, unpadded && !fraction));
        return start + name.length();
      }
    }
    char c = format.charAt(at);
    int close = c == '"' ? format.indexOf('"', at + 1) : at;
    String text = c == '"' && close > 0 ? format.substring(at + 1, close) : String.valueOf(c);
    if (close < 0 || text.contains("\\") || (c < 128 && Character.isLetter(c) && c != 'Z')) {
      throw new InvalidExpression(
          "to_char cannot read its format from '"
              + format.substring(at)
              + "' on; put fixed letters in double quotes, and use the patterns YYYY YY IYYY Q MM"
              + " Mon IW DDD DD Dy HH24 HH12 AM MI SS SSSS MS US");
    }
    fields.add(new Field(new Shape.Literal(text), (time, out) -> out.append(text)));
    return close + 1;
  }

  private static Field digits(Numeral number, boolean unpadded) {
    int width = unpadded ? 1 : number.width();
    int smallestFull = (int) Math.pow(10, width - 1);
    return new Field(
        Shapes.digits(width, number.maxWidth()),
        (time, out) -> {
          int value = number.value().applyAsInt(time);
          for (int limit = smallestFull; limit > 1 && value < limit; limit /= 10) {
            out.append('0');
          }
          out.append(value);
        });
  }

  private static int yearOfEra(int year) {
    return year > 0 ? year : 1 - year;
  }

  private static void number(
      String name, int width, int maxWidth, ToIntFunction<LocalDateTime> value) {
    NUMBERS.put(name, new Numeral(width, maxWidth, value));
    NUMBERS.put(Texts.lower(name), new Numeral(width, maxWidth, value));
  }

  /** The case of the pattern's name picks the case of the word. */
  private static void words(String name, String all, ToIntFunction<LocalDateTime> index) {
    for (var spelling : List.<UnaryOperator<String>>of(s -> s, Texts::upper, Texts::lower)) {
      String[] words = spelling.apply(all).split(" ", -1);
      WORDS.put(
          spelling.apply(name),
          new Field(Shapes.words(words), (time, out) -> out.append(words[index.applyAsInt(time)])));
    }
  }
}
