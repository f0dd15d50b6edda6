package dev.unstale.mapping.yaml;

import dev.unstale.mapping.Place;
import dev.unstale.mapping.Problem;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Rewords the YAML parser's complaints to name the usual causes. It never quotes the file. */
final class SyntaxErrors {
  private static final Pattern TAB_INDENT = Pattern.compile("^[ -]*\t");
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*(?:\\w+:)?\u00A0");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");
  private static final Pattern QUOTE_IN_PLACEHOLDER =
      Pattern.compile("\"[^\"]*\\$\\{[^}\"\\\\]*\"");

  private static final Pattern COLON_IN_PLAIN_VALUE =
      Pattern.compile("^[ -]*+[\\w-]++: ++(?![\"'{\\[])[^#]*:(?: |$)");
  private static final Pattern LIST_WITHOUT_BRACKETS =
      Pattern.compile("^[ -]*+[\\w-]++: ++(?:" + QUOTED + ") *,");

  private SyntaxErrors() {}

  static Problem explain(String file, String text, YamlEngineException error) {
    if (error instanceof MarkedYamlEngineException marked && marked.getProblemMark().isPresent()) {
      Mark mark = marked.getProblemMark().get();
      String line = text.lines().skip(mark.getLine()).findFirst().orElse("");
      // The parser stumbles only some lines after such a space.
      Matcher space = NO_BREAK_SPACE.matcher(text);
      if (space.find()) {
        return new Problem(
            place(file, text, space.end() - 1),
            "this is a no-break space, as text from a web page may hold; use a plain one");
      }
      return new Problem(
          new Place(file, mark.getLine() + 1, mark.getColumn() + 1), cause(marked, line));
    }
    if (error instanceof ReaderException reader) {
      int at = Math.max(0, text.indexOf(reader.getCodePoint()));

      return new Problem(
          place(file, text, at),
          String.format(
              Locale.ROOT,
              "YAML does not allow the character U+%1$04X; save the file as UTF-8, and write a"
                  + " control character as \"\\u%1$04X\" in double quotes",
              reader.getCodePoint()));
    }
    return new Problem(new Place(file, 1, 1), "this is not valid YAML: " + error.getMessage());
  }

  private static Place place(String file, String text, int at) {
    int line = 1 + (int) text.substring(0, at).chars().filter(c -> c == '\n').count();
    return new Place(file, line, at - text.lastIndexOf('\n', at));
  }

  private static String cause(MarkedYamlEngineException error, String line) {
    if (TAB_INDENT.matcher(line).find()) {
      return "this line is indented with a tab, which YAML forbids; use spaces";
    }
    if (error.getProblem().contains("(TAB)")) {
      return "YAML cannot read the tab here; use a space";
    }

    if (line.startsWith("```")) {
      return "this line is a Markdown fence; remove it";
    }
    if (QUOTE_IN_PLACEHOLDER.matcher(line).find()) {
      return "a double quote inside ${…} ends the YAML string; write it as \\\"";
    }
    if (QUOTED.matcher(line).replaceAll("").contains("${")) {
      return "YAML misreads this unquoted ${…}; put the whole value in double quotes";
    }
    if (COLON_IN_PLAIN_VALUE.matcher(line).find()) {
      return "YAML takes a colon that ends a word for a new field; put the value in double quotes";
    }
    if (LIST_WITHOUT_BRACKETS.matcher(line).find() && error.getProblem().contains("<block end>")) {
      return "several values need brackets; write [\"…\", \"…\"]";
    }
    String context =
        error
            .getContextMark()
            .filter(mark -> error.getContext() != null)
            .map(mark -> " (" + error.getContext() + " from line " + (mark.getLine() + 1) + ")")
            .orElse("");
    return "this is not valid YAML: "
        + error.getProblem()
        + context
        + "; check the indentation and the quotes";
  }
}
