package dev.unstale.mapping;

import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rule's read-only query. */
public final class Lookup {
  private static final int MAX_LENGTH = 10_000;
  private static final String NAME = "\"(?:[^\"]|\"\")*+\"|[\\p{L}_][\\p{L}\\p{N}_$]*+";
  private static final Pattern NAME_PART = Pattern.compile(NAME + "|`[^`]*+`");

  /** Everything that can hide a colon or a question mark is taken whole. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<blank>\\s++|--[^\\n]*+|/\\*.*?\\*/)"
              + "|(?<string>[eE]'(?:[^'\\\\]|\\\\.|'')*+'|(?<tag>\\$\\w*+\\$).*?\\k<tag>)"
              + "|'(?:[^']|'')*+'|::"
              + ("|(?<![\\w\\])]):(?<parameter>" + NAME + ")")
              + ("|" + NAME + "|`[^`]*+`|(?<question>\\?[|&]?)")
              + "|(?=\\$(?<number>\\d{1,9})|(?<percent>%(?:\\(\\w+\\))?s\\b)|).",
          Pattern.DOTALL);

  private final String sql;
  private final List<String> parameters;
  private final List<String> tables;
  private final String canonical;
  private final Place place;

  Lookup(String sql, List<String> parameters, List<String> tables, String canonical, Place place) {
    this.sql = sql;
    this.parameters = parameters;
    this.tables = tables;
    this.canonical = canonical;
    this.place = place;
  }

  /** Throws InvalidExpression unless the text is one SELECT. */
  static Lookup parse(String text, Place place) {
    if (text.length() > MAX_LENGTH) {
      throw new InvalidExpression(
          "the lookup is longer than " + MAX_LENGTH + " characters; shorten it");
    }
    var jdbc = new StringBuilder();
    // What JSqlParser sees: the same structure, without the tokens that it reads wrongly.
    var outline = new StringBuilder();
    var words = new ArrayList<String>();
    var parameters = new ArrayList<String>();
    int end = 0;
    int outlineEnd = 0;
    int highestNumber = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      String word = token.group();
      boolean blank = token.group("blank") != null;
      boolean wantsValue = !words.isEmpty() && words.get(words.size() - 1).matches("[=<>(,]");
      String unnamed = token.group(token.group("percent") != null ? "percent" : "question");
      if (wantsValue && unnamed != null) {
        throw notByName(unnamed);
      }
      if (token.group("number") != null) {
        highestNumber = Math.max(highestNumber, Integer.parseInt(token.group("number")));
      }
      if (token.group("parameter") != null) {
        parameters.add(unquoted(token.group("parameter")));
        jdbc.append('?');
        outline.append("(NULL)");
      } else if (token.group("question") != null) {
        jdbc.append('?').append(word);
        outline.append(jdbc.toString().endsWith("@??") ? "@" : "=");
      } else {
        jdbc.append(word);
        outline.append(blank ? " " : token.group("string") != null ? "''" : word);
      }
      if (!blank && !word.equals(";")) {
        words.add(word);
        end = jdbc.length();
        outlineEnd = outline.length();
      }
    }
    // PostgreSQL would accept it, and the driver fail on a parameter that it never counted.
    if (highestNumber > parameters.size()) {
      throw notByName("$" + highestNumber);
    }
    List<String> tables =
        SqlParser.tablesOfSelect(outline.substring(0, outlineEnd)).stream()
            .map(Lookup::tableName)
            .distinct()
            .sorted()
            .toList();
    return new Lookup(
        jdbc.substring(0, end), List.copyOf(parameters), tables, Fingerprint.join(words), place);
  }

  private static InvalidExpression notByName(String parameter) {
    return new InvalidExpression(
        "a lookup takes parameters by name; write :column for " + parameter);
  }

  /** The query for JDBC: {@code ?} is a parameter and {@code ??} the operator. */
  public String sql() {
    return sql;
  }

  /** The exact name of the column behind each parameter. */
  public List<String> parameters() {
    return parameters;
  }

  /** What it reads, as {@code name} or {@code schema.name}. Bare names are folded to lower case. */
  public List<String> tables() {
    return tables;
  }

  public Place place() {
    return place;
  }

  /** The query without its layout and comments. */
  String canonical() {
    return canonical;
  }

  Lookup at(Place other) {
    return new Lookup(sql, parameters, tables, canonical, other);
  }

  private static String tableName(String written) {
    var name = new StringJoiner(".");
    for (Matcher parts = NAME_PART.matcher(written); parts.find(); ) {
      String part = parts.group();
      name.add(isQuoted(part) ? unquoted(part) : part.toLowerCase(Locale.ROOT));
    }
    return name.toString();
  }

  private static boolean isQuoted(String name) {
    return name.startsWith("\"") || name.startsWith("`");
  }

  private static String unquoted(String name) {
    return isQuoted(name) ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
  }
}
