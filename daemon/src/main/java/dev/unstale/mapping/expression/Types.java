package dev.unstale.mapping.expression;

import dev.unstale.mapping.Spelling;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of types, and which of them mix. */
public final class Types {
  /** Each family runs from its narrowest type to the one that the others turn into. */
  private static final List<Kind> NUMBERS =
      List.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.REAL, Kind.DOUBLE);

  private static final List<Kind> TEXTS = List.of(Kind.CHAR, Kind.CITEXT, Kind.TEXT);
  private static final List<Kind> MOMENTS = List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ);

  private static final Pattern MODIFIER = Pattern.compile("\\s*\\([0-9, ]*\\)");
  private static final Map<String, Kind> BY_NAME = new LinkedHashMap<>();

  static {
    for (Kind kind : Kind.values()) {
      names(kind).forEach(name -> BY_NAME.put(name, kind));
    }
  }

  private Types() {}

  private static List<String> names(Kind kind) {
    return switch (kind) {
      case SMALLINT -> List.of("smallint", "int2");
      case INTEGER -> List.of("integer", "int", "int4", "serial");
      case BIGINT -> List.of("bigint", "int8", "bigserial");
      case DECIMAL -> List.of("numeric", "decimal");
      case REAL -> List.of("real", "float4");
      case DOUBLE -> List.of("double precision", "float8");
      case BOOLEAN -> List.of("boolean", "bool");
      case TEXT -> List.of("text", "varchar", "character varying");
      case CHAR -> List.of("char", "character");
      case BYTES -> List.of("bytea");
      case TIMESTAMP -> List.of("timestamp", "timestamp without time zone", "datetime");
      case TIMESTAMPTZ -> List.of("timestamptz", "timestamp with time zone");
      case CITEXT, ENUM, UUID, DATE, TIME, JSON, JSONB, OTHER -> List.of(Texts.lower(kind.name()));
    };
  }

  public static String name(SqlType type) {
    return names(type.kind()).get(0) + (type.array() ? "[]" : "");
  }

  /**
   * The type with this SQL name. A length or a precision is passed over.
   *
   * @throws InvalidExpression if there is none
   */
  public static SqlType named(String written) {
    String name = MODIFIER.matcher(Texts.lower(written)).replaceAll("").strip();
    boolean array = name.endsWith("[]");
    String element = array ? name.substring(0, name.length() - 2).strip() : name;
    Kind kind = BY_NAME.get(element);
    if (kind == null) {
      throw new InvalidExpression(
          "there is no type \""
              + written
              + "\""
              + Spelling.suggestOrList(
                  element, Stream.of(Kind.values()).map(k -> names(k).get(0)).toList()));
    }
    return new SqlType(kind, array);
  }

  static boolean isNumber(SqlType type) {
    return in(NUMBERS, type);
  }

  static boolean isInteger(SqlType type) {
    return in(NUMBERS.subList(0, 3), type);
  }

  static boolean isText(SqlType type) {
    return in(TEXTS, type);
  }

  static boolean isMoment(SqlType type) {
    return in(MOMENTS, type);
  }

  static boolean isJson(SqlType type) {
    return in(List.of(Kind.JSON, Kind.JSONB), type);
  }

  /** The type that all of these can turn into. Literals follow the others. */
  static SqlType common(List<Expression> expressions, String use) {
    return expressions.stream()
        .filter(expression -> expression.literal() == null)
        .map(Expression::type)
        .reduce((a, b) -> wider(a, b, use))
        .orElse(SqlType.of(Kind.TEXT));
  }

  private static SqlType wider(SqlType a, SqlType b, String use) {
    if (a.equals(b)) {
      return a;
    }
    for (List<Kind> family : List.of(NUMBERS, TEXTS, MOMENTS)) {
      if (in(family, a) && in(family, b)) {
        if (family.equals(TEXTS)) {
          return SqlType.of(Kind.TEXT);
        }
        return family.indexOf(a.kind()) > family.indexOf(b.kind()) ? a : b;
      }
    }
    throw new InvalidExpression(
        use + " cannot mix " + name(a) + " and " + name(b) + "; cast one side, as in x::text");
  }

  private static boolean in(List<Kind> family, SqlType type) {
    return !type.array() && family.contains(type.kind());
  }
}
