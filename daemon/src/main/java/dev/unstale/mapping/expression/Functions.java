package dev.unstale.mapping.expression;

import dev.unstale.mapping.Spelling;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The functions of the language: their arguments, their results and what they can print. */
final class Functions {
  private static final int MANY = 100;

  private record Signature(int least, int most, String usage) {}

  private static final Map<String, Signature> SIGNATURES = new LinkedHashMap<>();

  static {
    declare(1, 1, "(text)", "lower", "upper");
    declare(1, 2, "(text) or add the characters to remove", "trim", "ltrim", "rtrim");
    declare(2, 2, "(text, count)", "left");
    declare(3, 3, "(text, from, to)", "replace");
    declare(1, MANY, "(value, fallback, …)", "coalesce");
    declare(2, MANY, "(separator, value, …)", "concat_ws");
    declare(1, 1, "(text)", "md5", "sha1", "sha256");
    declare(1, 1, "(timestamp)", "epoch", "epoch_ms");
    declare(2, 2, "(timestamp, 'format')", "to_char");
    declare(1, 1, "(array)", "unnest");
  }

  private Functions() {}

  private static void declare(int least, int most, String usage, String... names) {
    for (String name : names) {
      SIGNATURES.put(name, new Signature(least, most, name + usage));
    }
  }

  /** A call, checked as far as it can be without types. */
  static Syntax call(String name, List<Syntax> arguments) {
    Signature signature = SIGNATURES.get(name);
    if (signature == null) {
      throw new InvalidExpression(
          "there is no function \""
              + name
              + "\""
              + Spelling.suggestOrList(name, SIGNATURES.keySet()));
    }
    if (arguments.size() < signature.least() || arguments.size() > signature.most()) {
      throw new InvalidExpression(
          name + " has the wrong number of arguments; write " + signature.usage());
    }
    if (name.equals("to_char")) {
      var unused = format(arguments.get(1));
    }
    return new Syntax(Syntax.Form.FUNCTION, name, List.copyOf(arguments));
  }

  /** Compiles a call of any function but unnest, which needs a scope. */
  static Expression apply(Syntax call, List<Expression> arguments) {
    String name = call.text();
    Expression first = arguments.get(0);
    return switch (name) {
      case "lower" -> reshaped(first, text(name, first).then(Texts::lower));
      case "upper" -> reshaped(first, text(name, first).then(Texts::upper));
      case "trim", "ltrim", "rtrim" -> trim(name, arguments);
      case "left" -> left(first, arguments.get(1));
      case "replace" -> replace(arguments);
      case "coalesce" -> Choices.coalesce(arguments);
      case "concat_ws" -> concatWs(text(name, first), arguments.subList(1, arguments.size()));
      case "md5" -> digest(name, Digest.MD5, first);
      case "sha1" -> digest(name, Digest.SHA1, first);
      case "sha256" -> digest(name, Digest.SHA256, first);
      case "epoch" -> epoch(moment(name, first), 1);
      case "epoch_ms" -> epoch(moment(name, first), 1000);
      case "to_char" -> toChar(moment(name, first), format(call.operands().get(1)));
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static Expression trim(String name, List<Expression> arguments) {
    boolean leading = !name.equals("rtrim");
    boolean trailing = !name.equals("ltrim");
    Expression characters =
        arguments.size() > 1 ? text(name, arguments.get(1)) : Expression.of(Kind.TEXT, row -> " ");
    return reshaped(
        arguments.get(0),
        text(name, arguments.get(0))
            .with(characters, (text, removed) -> Texts.trim(text, removed, leading, trailing)));
  }

  private static Expression left(Expression text, Expression count) {
    if (count.literal() == null && !Types.isInteger(count.type())) {
      throw wrongType("left", "an integer count", count, "write a whole number");
    }
    return reshaped(
        text,
        text("left", text)
            .with(
                Conversions.implicit(count, SqlType.of(Kind.BIGINT)),
                (value, n) -> Texts.left(value, Long.parseLong(n))));
  }

  private static Expression replace(List<Expression> arguments) {
    Expression text = text("replace", arguments.get(0));
    Expression from = text("replace", arguments.get(1));
    Expression to = text("replace", arguments.get(2));
    boolean ignoreCase =
        arguments.stream().anyMatch(argument -> argument.is(Kind.CITEXT))
            && Types.common(arguments, "replace").kind() == Kind.CITEXT;
    return Expression.text(
        to.shape().colons() > 0 ? Shapes.ANYTHING : Shapes.textWithColons(text.shape().colons()),
        row -> {
          String value = text.evaluate(row);
          String old = from.evaluate(row);
          String replacement = to.evaluate(row);
          return value == null || old == null || replacement == null
              ? null
              : Texts.replace(value, old, replacement, ignoreCase);
        });
  }

  private static Expression concatWs(Expression separator, List<Expression> parts) {
    parts.forEach(Conversions::requirePrintable);
    return Expression.text(
        new Shape.Joined(separator.shape(), parts.stream().map(Expression::shape).toList()),
        row -> {
          String between = separator.evaluate(row);
          if (between == null) {
            return null;
          }
          var joined = new StringBuilder();
          String next = "";
          for (Expression part : parts) {
            String value = part.evaluate(row);
            if (value != null) {
              joined.append(next).append(value);
              next = between;
            }
          }
          return joined.toString();
        });
  }

  private static Expression digest(String name, Digest digest, Expression argument) {
    return Expression.text(
        digest.shape(),
        argument.is(Kind.BYTES)
            ? argument.then(value -> digest.of(Literals.bytes(value)))
            : text(name, argument).then(digest::of));
  }

  private static Expression epoch(Expression moment, int unitsPerSecond) {
    return Expression.of(
        Kind.BIGINT, moment.then(value -> Long.toString(Moment.read(value).epoch(unitsPerSecond))));
  }

  private static Expression toChar(Expression moment, TimeFormat format) {
    return Expression.text(format.shape(), moment.then(value -> format.print(Moment.read(value))));
  }

  private static TimeFormat format(Syntax argument) {
    if (argument.form() != Syntax.Form.STRING || argument.text().isEmpty()) {
      throw new InvalidExpression("to_char needs a fixed format; write one such as 'YYYY-MM-DD'");
    }
    return new TimeFormat(argument.text());
  }

  private static Expression reshaped(Expression source, Expression.Evaluator evaluator) {
    return Expression.text(Shapes.textWithColons(source.shape().colons()), evaluator);
  }

  private static Expression text(String function, Expression argument) {
    if (!Types.isText(argument.type())) {
      Conversions.requirePrintable(argument);
      throw wrongType(function, "text", argument, "cast it, as in x::text");
    }
    return Conversions.toText(argument);
  }

  private static Expression moment(String function, Expression argument) {
    if (argument.literal() != null) {
      return Conversions.implicit(argument, SqlType.of(Kind.TIMESTAMPTZ));
    }
    if (!Types.isMoment(argument.type())) {
      throw wrongType(function, "a date or a timestamp", argument, "use a column of such a type");
    }
    return argument;
  }

  static InvalidExpression wrongType(String use, String wanted, Expression found, String mend) {
    return new InvalidExpression(
        use + " needs " + wanted + " but found " + Types.name(found.type()) + "; " + mend);
  }
}
