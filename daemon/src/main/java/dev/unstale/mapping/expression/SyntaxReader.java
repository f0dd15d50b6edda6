package dev.unstale.mapping.expression;

import dev.unstale.mapping.expression.Syntax.Form;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Parses expressions, each distinct text once. Not thread-safe. */
public final class SyntaxReader {
  static final int MAX_LENGTH = 2000;

  /** Words that look like a column but are not one. */
  private static final Set<String> VALUE_WORDS =
      Set.of("true", "false", "null", "current_date", "current_time", "current_timestamp");

  private final Map<String, Syntax> parsed = new HashMap<>();

  /**
   * Parses one expression.
   *
   * @throws InvalidExpression if it is not SQL, or is SQL that mappings do not support
   */
  public Syntax read(String text) {
    return parsed.computeIfAbsent(text.strip(), SyntaxReader::parse);
  }

  private static Syntax parse(String text) {
    if (text.isEmpty()) {
      throw new InvalidExpression("the expression is empty; name a column");
    }
    if (text.length() > MAX_LENGTH) {
      throw new InvalidExpression(
          "the expression is longer than " + MAX_LENGTH + " characters; split the rule");
    }
    // Most placeholders are one column, and loading the SQL parser takes longer than the rest.
    return isWord(text) && !VALUE_WORDS.contains(Texts.lower(text))
        ? Syntax.of(Form.COLUMN, text)
        : Translation.of(SqlParser.expression(text));
  }

  private static boolean isWord(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!(Character.isLetter(c) || c == '_' || (i > 0 && Character.isDigit(c)))) {
        return false;
      }
    }
    return true;
  }
}
