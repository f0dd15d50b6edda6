package dev.unstale.mapping.expression;

import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.mapping.expression.Syntax.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JsonExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;

/** Turns JSqlParser's tree into {@link Syntax}, and refuses the SQL that mappings do not have. */
final class Translation {
  private static final Syntax NULL = Syntax.of(Form.NULL, "");

  /** What triggers and change events call the two rows. */
  private static final Set<String> IMAGES = Set.of("old", "new", "before", "after");

  private Translation() {}

  static Syntax of(Expression expression) {
    var run = new Precedence();
    flatten(expression, run);
    return run.result();
  }

  private static void flatten(Expression expression, Precedence run) {
    if (expression instanceof BinaryExpression binary) {
      flatten(binary.getLeftExpression(), run);
      run.infix(operator(binary.getStringExpression()));
      flatten(binary.getRightExpression(), run);
    } else if (expression instanceof JsonExpression json) {
      flatten(json.getExpression(), run);
      for (var step : json.getIdentList()) {
        run.infix(operator(step.getValue()));
        flatten(step.getKey(), run);
      }
    } else if (expression instanceof NotExpression not && !not.isExclamationMark()) {
      run.prefix("not");
      flatten(not.getExpression(), run);
    } else if (expression instanceof SignedExpression signed && signed.getSign() == '-') {
      run.prefix("negate");
      flatten(signed.getExpression(), run);
    } else if (expression instanceof IsNullExpression test) {
      flatten(test.getLeftExpression(), run);
      run.postfix("is null", List.of(), test.isNot() || test.isUseNotNull());
    } else if (expression instanceof InExpression in
        && in.getRightExpression() instanceof ParenthesedExpressionList<?> list
        && !list.isEmpty()) {
      flatten(in.getLeftExpression(), run);
      run.postfix("in", all(list), in.isNot());
    } else {
      run.operand(operand(expression));
    }
  }

  private static String operator(String written) {
    String operator = written.equals("!=") ? "<>" : Texts.lower(written);
    if (Precedence.strength(operator) == 0) {
      throw new InvalidExpression(
          "mappings do not have the operator "
              + written.strip()
              + "; use one of: || + - * / % = <> < <= > >= AND OR NOT IN IS NULL -> ->>");
    }
    return operator;
  }

  private static Syntax operand(Expression expression) {
    if (expression instanceof Column column) {
      return column(column);
    } else if (expression instanceof StringValue string && string.getPrefix() == null) {
      return Syntax.of(Form.STRING, Quotes.reveal(string.getValue()));
    } else if (expression instanceof LongValue || expression instanceof DoubleValue) {
      return Syntax.of(Form.NUMBER, expression.toString());
    } else if (expression instanceof BooleanValue bool) {
      return Syntax.of(Form.BOOLEAN, bool.getValue() ? "t" : "f");
    } else if (expression instanceof NullValue) {
      return NULL;
    } else if (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
      return of(list.get(0));
    } else if (expression instanceof CaseExpression choice) {
      return choice(choice);
    } else if (expression instanceof CastExpression cast) {
      String type = cast.getColDataType().toString();
      if (type.contains("(") || Types.named(type).kind() == Kind.CHAR) {
        throw new InvalidExpression(
            "a cast cannot set a length; cast to text, and use left(…) to cut it");
      }
      return Syntax.of(Form.CAST, Types.name(Types.named(type)), of(cast.getLeftExpression()));
    } else if (expression instanceof TrimFunction trim) {
      return trim(trim);
    } else if (expression instanceof Function function) {
      return call(function);
    }
    throw unsupported(expression);
  }

  private static Syntax column(Column column) {
    String name = column.getColumnName();
    if (column.getArrayConstructor() != null) {
      throw unsupported(column);
    }
    if (!column.toString().equals(name)) {
      throw new InvalidExpression(
          (IMAGES.contains(Texts.lower(String.valueOf(column.getTable())))
                  ? "write %s in place of %s; a rule runs on the old and the new row, and \"changed\" tells them apart"
                  : "write %s in place of %s if it is this table's column; another table's needs a lookup")
              .formatted(name, Quotes.reveal(column.toString())));
    }
    return name.startsWith("\"")
        ? Syntax.of(Form.QUOTED_COLUMN, Quotes.reveal(name.substring(1, name.length() - 1)))
        : Syntax.of(Form.COLUMN, name);
  }

  private static Syntax choice(CaseExpression choice) {
    Syntax subject = choice.getSwitchExpression() == null ? null : of(choice.getSwitchExpression());
    var operands = new ArrayList<Syntax>();
    for (WhenClause clause : choice.getWhenClauses()) {
      Syntax test = of(clause.getWhenExpression());
      operands.add(subject == null ? test : Syntax.of(Form.OPERATOR, "=", subject, test));
      operands.add(of(clause.getThenExpression()));
    }
    operands.add(choice.getElseExpression() == null ? NULL : of(choice.getElseExpression()));
    return new Syntax(Form.CASE, "", List.copyOf(operands));
  }

  private static Syntax trim(TrimFunction trim) {
    var operands = new ArrayList<Syntax>();
    if (trim.getExpression() != null) {
      operands.add(of(trim.getExpression()));
    }
    if (trim.getFromExpression() != null) {
      operands.add(trim.isUsingFromKeyword() ? 0 : operands.size(), of(trim.getFromExpression()));
    }
    var side = trim.getTrimSpecification();
    if (side == TrimFunction.TrimSpecification.LEADING) {
      return Functions.call("ltrim", operands);
    }
    return Functions.call(
        side == TrimFunction.TrimSpecification.TRAILING ? "rtrim" : "trim", operands);
  }

  private static Syntax call(Function function) {
    ExpressionList<?> arguments = function.getParameters();
    Syntax call =
        Functions.call(
            Texts.lower(function.getName()), arguments == null ? List.of() : all(arguments));
    // DISTINCT, ORDER BY and the like have a getter each; printing the call shows them all.
    if (!function.toString().equals(function.getName() + "(" + arguments + ")")) {
      throw unsupported(function);
    }
    return call;
  }

  private static List<Syntax> all(ExpressionList<?> list) {
    return list.stream().map(Translation::of).toList();
  }

  private static InvalidExpression unsupported(Expression expression) {
    return new InvalidExpression(
        "mappings do not support the SQL \""
            + Quotes.reveal(expression.toString())
            + "\"; say it with comparisons, CASE and functions, or compute it in a lookup");
  }
}
