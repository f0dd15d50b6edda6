package dev.unstale.mapping.expression;

import dev.unstale.mapping.expression.Syntax.Form;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Groups a run of operands and operators as PostgreSQL does. JSqlParser's own grouping differs: it
 * reads {@code m->>'a' = 'x'} as {@code m->>('a' = 'x')}, and {@code a || b + 1} as {@code (a || b)
 * + 1}.
 */
final class Precedence {
  private record Pending(String operator, int strength, boolean prefix) {}

  private final Deque<Syntax> operands = new ArrayDeque<>();
  private final Deque<Pending> operators = new ArrayDeque<>();

  /** How tightly an operator binds, or 0 if mappings do not have it. */
  static int strength(String operator) {
    return switch (operator) {
      case "or" -> 1;
      case "and" -> 2;
      case "not" -> 3;
      case "is null" -> 4;
      case "=", "<>", "<", "<=", ">", ">=" -> 5;
      case "in" -> 6;
      case "||", "->", "->>" -> 7;
      case "+", "-" -> 8;
      case "*", "/", "%" -> 9;
      case "negate" -> 10;
      default -> 0;
    };
  }

  void operand(Syntax operand) {
    operands.push(operand);
  }

  void prefix(String operator) {
    operators.push(new Pending(operator, strength(operator), true));
  }

  void infix(String operator) {
    reduce(strength(operator));
    operators.push(new Pending(operator, strength(operator), false));
  }

  void postfix(String operator, List<Syntax> arguments, boolean negated) {
    reduce(strength(operator));
    var all = new ArrayList<Syntax>();
    all.add(operands.pop());
    all.addAll(arguments);
    var result = new Syntax(Form.OPERATOR, operator, List.copyOf(all));
    operands.push(negated ? Syntax.of(Form.OPERATOR, "not", result) : result);
  }

  Syntax result() {
    reduce(0);
    return operands.pop();
  }

  private void reduce(int strength) {
    while (!operators.isEmpty() && operators.element().strength() >= strength) {
      Pending pending = operators.pop();
      Syntax last = operands.pop();
      operands.push(
          pending.prefix()
              ? Syntax.of(Form.OPERATOR, pending.operator(), last)
              : Syntax.of(Form.OPERATOR, pending.operator(), operands.pop(), last));
    }
  }
}
