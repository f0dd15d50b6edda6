package dev.unstale.mapping.expression;

import static dev.unstale.mapping.expression.Shape.UNBOUNDED;
import static dev.unstale.mapping.expression.Shape.optional;
import static dev.unstale.mapping.expression.Shape.sequence;

import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.mapping.expression.Shape.Labelled;
import dev.unstale.mapping.expression.Shape.Literal;
import dev.unstale.mapping.expression.Shape.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What each type can print. */
public final class Shapes {
  static final Shape TEXT = new Shape.FreeText();
  public static final Shape ANYTHING = new Labelled("*", new Run(c -> true, 0, UNBOUNDED));

  static final Shape NOTHING = new Shape.Choice(List.of());
  static final Shape BOOLEAN = named("boolean", words("true", "false"));
  static final Shape HEX = named("hex", hex(0, UNBOUNDED));

  private static final Shape DASH = new Literal("-");
  private static final Shape COLON = new Literal(":");
  private static final Shape FRACTION = optional(new Literal("."), digits(1, UNBOUNDED));
  private static final Shape NOT_FINITE = words("NaN", "Infinity", "-Infinity");

  // An integer column may be widened, or be unsigned, so all widths share one shape.
  private static final Shape INTEGER = named("integer", whole(20));
  private static final Shape DECIMAL =
      named("decimal", either(sequence(whole(UNBOUNDED), FRACTION), NOT_FINITE));
  private static final Shape FLOAT =
      named("float", sequence(DECIMAL, optional(words("e+", "e-"), digits(2, 3))));
  private static final Shape UUID =
      named(
          "uuid",
          sequence(
              hex(8, 8), DASH, hex(4, 4), DASH, hex(4, 4), DASH, hex(4, 4), DASH, hex(12, 12)));
  private static final Shape DATE =
      named(
          "date",
          either(
              sequence(digits(4, 7), DASH, digits(2, 2), DASH, digits(2, 2), words(" BC", "")),
              words("infinity", "-infinity")));
  private static final Shape TIME =
      named("time", sequence(digits(2, 2), COLON, digits(2, 2), COLON, digits(2, 2), FRACTION));

  private Shapes() {}

  /** The shape of a type's values as PostgreSQL prints them. */
  static Shape of(Kind kind) {
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT -> INTEGER;
      case DECIMAL -> DECIMAL;
      case REAL, DOUBLE -> FLOAT;
      case BOOLEAN -> words("t", "f");
      case UUID -> UUID;
      case BYTES -> sequence(new Literal("\\x"), HEX);
      case DATE -> DATE;
      case TIME -> TIME;
      default -> TEXT;
    };
  }

  /** What an expression may print when its types are unknown: text, and the colons that it adds. */
  public static Shape untyped(Syntax syntax) {
    return textWithColons(writtenColons(syntax));
  }

  private static long writtenColons(Syntax syntax) {
    if (syntax.form() == Syntax.Form.STRING) {
      return new Literal(syntax.text()).colons();
    }
    if (syntax.calls("md5") || syntax.calls("sha1") || syntax.calls("sha256")) {
      return 0;
    }
    List<Syntax> operands = syntax.operands();
    long colons = operands.stream().mapToLong(Shapes::writtenColons).sum();
    if (syntax.calls("concat_ws")) {
      return colons + (operands.size() - 3L) * writtenColons(operands.get(0));
    }
    return syntax.calls("replace") && writtenColons(operands.get(2)) > 0 ? UNBOUNDED : colons;
  }

  /** Text that may have been changed in any way, but has gained no colon beyond these. */
  static Shape textWithColons(long colons) {
    if (colons == 0) {
      return TEXT;
    }
    if (colons > 16) {
      return ANYTHING;
    }
    var pieces = new ArrayList<>(List.of(TEXT));
    for (int i = 0; i < colons; i++) {
      pieces.add(new Labelled("[:<text>]", optional(COLON, TEXT)));
    }
    return sequence(pieces);
  }

  static Shape named(String name, Shape shape) {
    return new Labelled("<" + name + ">", shape);
  }

  static Shape digits(int min, int max) {
    return new Run(c -> c >= '0' && c <= '9', min, max);
  }

  static Shape hex(int min, int max) {
    return new Run(c -> (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f'), min, max);
  }

  static Shape words(String... words) {
    return Shape.choice(Arrays.stream(words).<Shape>map(Literal::new).toList());
  }

  private static Shape whole(int digits) {
    Shape positive = sequence(new Run(c -> c >= '1' && c <= '9', 1, 1), digits(0, digits - 1));
    return sequence(optional(DASH), either(new Literal("0"), positive));
  }

  private static Shape either(Shape a, Shape b) {
    return new Shape.Choice(List.of(a, b));
  }
}
