package dev.unstale.mapping.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's text form of an array, such as <code>{red,"dark blue",NULL}</code>. */
public final class SqlArrays {
  private SqlArrays() {}

  /** All the elements, whatever the dimensions and their bounds. */
  static List<@Nullable String> elements(String array) {
    int at = array.indexOf('{');
    if (at < 0 || !array.endsWith("}")) {
      throw new IllegalArgumentException("not an array");
    }
    List<@Nullable String> elements = new ArrayList<>();
    while (at < array.length()) {
      char c = array.charAt(at);
      if (c == '{' || c == '}' || c == ',' || c == ' ') {
        at++;
      } else if (c == '"') {
        var element = new StringBuilder();
        for (at++; array.charAt(at) != '"'; at++) {
          element.append(array.charAt(array.charAt(at) == '\\' ? ++at : at));
        }
        elements.add(element.toString());
        at++;
      } else {
        int start = at;
        while (array.charAt(at) != ',' && array.charAt(at) != '}') {
          at++;
        }
        String element = Texts.unpadded(array.substring(start, at));
        elements.add(element.equalsIgnoreCase("NULL") ? null : element);
      }
    }
    return elements;
  }

  public static String print(List<@Nullable String> elements) {
    var array = new StringJoiner(",", "{", "}");
    for (String element : elements) {
      array.add(
          element == null
              ? "NULL"
              : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
    }
    return array.toString();
  }
}
