package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.math.BigInteger;
import java.util.List;

/** Gives syntax its types. Each entry point throws {@link InvalidExpression} for a mistake. */
public final class ExpressionCompiler {
  private static final SqlType TEXT = SqlType.of(Kind.TEXT);

  private final Scope scope;

  private ExpressionCompiler(Scope scope) {
    this.scope = scope;
  }

  /** Compiles a placeholder, whose value is the text that an application would write. */
  public static Expression keyText(Syntax syntax, Scope scope) {
    return Conversions.toKeyText(new ExpressionCompiler(scope).compile(syntax));
  }

  public static Expression condition(Syntax syntax, Scope scope) {
    return Conversions.toCondition(new ExpressionCompiler(scope).compile(syntax), "\"when\"");
  }

  static Expression literal(Syntax syntax) {
    String value = syntax.text();
    return syntax.form() == Syntax.Form.NULL
        ? new Expression(TEXT, Shapes.NOTHING, row -> null, syntax)
        : new Expression(TEXT, new Shape.Literal(value), row -> value, syntax);
  }

  private Expression compile(Syntax syntax) {
    String text = syntax.text();
    if ((syntax.form() == Syntax.Form.CASE || syntax.calls("coalesce"))
        && syntax.mentions("unnest")) {
      throw new InvalidExpression(
          "unnest cannot stand inside CASE or coalesce; put it around them instead");
    }
    return switch (syntax.form()) {
      case COLUMN -> scope.bareColumn(text);
      case QUOTED_COLUMN -> scope.quotedColumn(text);
      case STRING, NULL -> literal(syntax);
      case NUMBER -> number(text);
      case BOOLEAN -> Expression.of(Kind.BOOLEAN, row -> text);
      case CAST -> Conversions.cast(operands(syntax).get(0), Types.named(text));
      case CASE -> Choices.caseOf(operands(syntax));
      case FUNCTION ->
          syntax.calls("unnest")
              ? unnest(syntax, false)
              : Functions.apply(syntax, operands(syntax));
      case OPERATOR -> text.startsWith("->") ? jsonStep(syntax) : operator(text, operands(syntax));
    };
  }

  private List<Expression> operands(Syntax syntax) {
    return syntax.operands().stream().map(this::compile).toList();
  }

  private static Expression number(String text) {
    String value = Literals.read(text, SqlType.of(Kind.DECIMAL));
    int bits = text.chars().allMatch(Character::isDigit) ? new BigInteger(text).bitLength() : 64;
    Kind kind = bits < 32 ? Kind.INTEGER : bits < 64 ? Kind.BIGINT : Kind.DECIMAL;
    return Expression.of(kind, row -> value);
  }

  private static Expression operator(String operator, List<Expression> operands) {
    Expression first = operands.get(0);
    return switch (operator) {
      case "and", "or" ->
          Comparisons.any(
              Expression.bool(operator.equals("or")),
              operands.stream()
                  .map(operand -> Conversions.toCondition(operand, Texts.upper(operator)))
                  .toList());
      case "not" ->
          Expression.of(Kind.BOOLEAN, Conversions.toCondition(first, "NOT").then(Comparisons::not));
      case "is null" ->
          Expression.of(Kind.BOOLEAN, row -> Expression.bool(first.evaluate(row) == null));
      case "in" -> Comparisons.in(operands);
      case "negate" -> Arithmetic.negate(first);
      case "||" -> concatenate(first, operands.get(1));
      case "+", "-", "*", "/", "%" -> Arithmetic.apply(operator.charAt(0), first, operands.get(1));
      default -> Comparisons.compare(operator, first, operands.get(1));
    };
  }

  private static Expression concatenate(Expression left, Expression right) {
    List<Expression> typed =
        List.of(left, right).stream().filter(side -> side.literal() == null).toList();
    if (!typed.isEmpty() && typed.stream().allMatch(side -> side.is(Kind.BYTES))) {
      SqlType bytes = SqlType.of(Kind.BYTES);
      return Expression.of(
          bytes,
          Conversions.implicit(left, bytes)
              .with(Conversions.implicit(right, bytes), (a, b) -> a + b.substring(2)));
    }
    Expression a = Conversions.toText(left);
    Expression b = Conversions.toText(right);
    if (!typed.isEmpty() && typed.stream().allMatch(side -> side.is(Kind.JSONB))) {
      throw new InvalidExpression(
          "|| would merge jsonb values; take text out in parentheses, as in 'a' || (x->>'b')");
    }
    if (!Types.isText(left.type()) && !Types.isText(right.type())) {
      throw Functions.wrongType("||", "text on one side", left, "cast it, as in x::text");
    }
    return Expression.text(Shape.sequence(a.shape(), b.shape()), a.with(b, String::concat));
  }

  private Expression jsonStep(Syntax step) {
    Syntax source = step.operands().get(0);
    Expression json = source.calls("unnest") ? unnest(source, true) : compile(source);
    Expression key = compile(step.operands().get(1));
    if (!Types.isJson(json.type())) {
      throw Functions.wrongType(
          step.text(),
          "JSON on its left",
          json,
          "use -> for all steps but the last, and put parentheses around a path that follows ||");
    }
    Expression.Evaluator picked;
    if (Types.isInteger(key.type())) {
      boolean binary = json.is(Kind.JSONB);
      picked = json.with(key, (value, index) -> Json.element(value, Long.parseLong(index), binary));
    } else if (Types.isText(key.type())) {
      picked = json.with(Conversions.toText(key), Json::member);
    } else {
      throw Functions.wrongType(step.text(), "a name or an index", key, "write 'name' or 0");
    }
    Expression value = Expression.of(json.type(), picked);
    return step.text().equals("->") ? value : Expression.of(Kind.TEXT, value.then(Json::text));
  }

  /** An element of a JSON array is text, unless a path goes on into it. */
  private Expression unnest(Syntax call, boolean keepJson) {
    Expression array = compile(call.operands().get(0));
    boolean json = Types.isJson(array.type());
    if (!json && !array.type().array()) {
      throw Functions.wrongType("unnest", "an array or JSON", array, "leave unnest out");
    }
    int slot =
        scope.slot(
            call,
            row -> {
              String value = array.evaluate(row);
              if (value == null) {
                return List.of();
              }
              return json ? Json.elements(value) : SqlArrays.elements(value);
            });
    Expression element = Expression.of(array.type().kind(), row -> row.text(slot));
    return json && !keepJson ? Expression.of(Kind.TEXT, element.then(Json::text)) : element;
  }
}
