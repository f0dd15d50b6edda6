package dev.unstale.mapping.expression;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A parsed expression whose names and types are not yet known.
 *
 * @param text a name, a literal's value, an operator or the type of a cast
 */
public record Syntax(Form form, String text, List<Syntax> operands) {
  /** The names go into stored fingerprints: renaming one makes every cache sweep. */
  public enum Form {
    COLUMN,
    QUOTED_COLUMN,
    STRING,
    NUMBER,
    BOOLEAN,
    NULL,
    OPERATOR,
    FUNCTION,
    CAST,
    /** Pairs of a condition and a result, then the result for when none holds. */
    CASE
  }

  static Syntax of(Form form, String text, Syntax... operands) {
    return new Syntax(form, text, List.of(operands));
  }

  boolean calls(String function) {
    return form == Form.FUNCTION && text.equals(function);
  }

  /** Whether this or any expression inside it calls the function. */
  public boolean mentions(String function) {
    return calls(function) || operands.stream().anyMatch(operand -> operand.mentions(function));
  }

  /** Text that is equal for expressions that differ only in spacing and needless parentheses. */
  public String canonical() {
    return operands.stream()
        .map(Syntax::canonical)
        .collect(Collectors.joining(",", form + ":" + text.length() + ":" + text + "(", ")"));
  }
}
