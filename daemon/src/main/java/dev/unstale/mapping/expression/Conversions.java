package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.util.Set;

/** Turns an expression of one type into one of another. */
final class Conversions {
  private static final Set<Kind> READ_FROM_TEXT =
      Set.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.BOOLEAN, Kind.UUID);

  private Conversions() {}

  /** The conversions that need no cast: of a literal, and to a {@link Types#common} type. */
  static Expression implicit(Expression from, SqlType to) {
    Syntax literal = from.literal();
    if (literal != null && literal.form() == Syntax.Form.NULL) {
      return new Expression(to, Shapes.NOTHING, row -> null, null);
    }
    if (literal != null) {
      String value = Literals.read(literal.text(), to);
      return new Expression(to, new Shape.Literal(value), row -> value, null);
    }
    if (from.type().equals(to)) {
      return from;
    }
    return switch (to.kind()) {
      case TEXT -> toText(from);
      case REAL, DOUBLE -> {
        Kind source = from.type().kind();
        yield Expression.of(
            to, from.then(value -> Floats.print(Floats.read(value, source), to.kind())));
      }
      default -> Expression.of(to, from.evaluator());
    };
  }

  static Expression cast(Expression from, SqlType to) {
    if (from.literal() != null || from.type().equals(to)) {
      return implicit(from, to);
    }
    if (to.equals(SqlType.of(Kind.TEXT))) {
      return toText(from);
    }
    boolean readable = Types.isText(from.type()) && READ_FROM_TEXT.contains(to.kind());
    if (from.is(Kind.BOOLEAN) && to.equals(SqlType.of(Kind.INTEGER))) {
      return Flag.toInteger(from);
    }
    if (from.is(Kind.BYTES) && to.equals(SqlType.of(Kind.UUID))) {
      return Expression.of(to, from.then(value -> Literals.read(value.substring(2), to)));
    }
    boolean exact = Types.isInteger(from.type()) && Types.isNumber(to);
    if (to.array() || !(readable || exact)) {
      throw new InvalidExpression(
          "mappings cannot cast %s to %s; %s"
              .formatted(
                  Types.name(from.type()),
                  Types.name(to),
                  from.is(Kind.TIMESTAMP) || from.is(Kind.TIMESTAMPTZ)
                      ? "write to_char(…, 'YYYY-MM-DD') or epoch(…)"
                      : "cast to text, or from text to a number, boolean or uuid"));
    }
    return Expression.of(to, from.then(value -> Literals.read(value, to)));
  }

  /** As {@code ::text}. */
  static Expression toText(Expression from) {
    requirePrintable(from);
    if (from.is(Kind.BOOLEAN)) {
      return Expression.text(
          Shapes.BOOLEAN, from.then(value -> value.equals(Expression.TRUE) ? "true" : "false"));
    }
    if (from.is(Kind.CHAR)) {
      return Expression.text(
          Shapes.textWithColons(from.shape().colons()), from.then(Texts::unpadded));
    }
    return Expression.text(from.shape(), from.evaluator());
  }

  /** The text that an application would put in a key. */
  static Expression toKeyText(Expression from) {
    return from.is(Kind.BYTES)
        ? Expression.text(Shapes.HEX, from.then(value -> value.substring(2)))
        : toText(from);
  }

  static void requirePrintable(Expression value) {
    if (value.type().array()) {
      throw new InvalidExpression(
          "an array has no one form in a key; write unnest(…) for a key per element");
    }
    if (value.is(Kind.TIMESTAMP) || value.is(Kind.TIMESTAMPTZ)) {
      throw new InvalidExpression(
          "a timestamp has no one form in a key; write epoch_ms(…) or"
              + " to_char(…, 'YYYYMMDDHH24MISSUS'), whichever the application uses");
    }
  }

  static Expression toCondition(Expression from, String use) {
    if (from.literal() == null && !from.is(Kind.BOOLEAN)) {
      throw new InvalidExpression(
          use + " needs a condition but found " + Types.name(from.type()) + "; add a comparison");
    }
    return implicit(from, SqlType.of(Kind.BOOLEAN));
  }
}
