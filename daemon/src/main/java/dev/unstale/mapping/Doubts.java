package dev.unstale.mapping;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds keys that are valid but hardly meant, and would invalidate nothing. A key may hold any
 * text, so these are advice and never a refusal.
 */
final class Doubts {
  /** How other languages interpolate: {id}, #{id}, {{ id }}, $id and printf's %s or %d. */
  private static final Pattern FOREIGN =
      Pattern.compile("(?:#?\\{\\{? *|\\$)(?<name>\\w+)(?: *}}?)?|%[sd]\\b");

  private Doubts() {}

  static List<String> about(ActionSpec action, Table table) {
    var doubts = new ArrayList<String>();
    Template key = action.key();
    // Beside a real placeholder, braces are a cluster's hash tag.
    for (Matcher found = FOREIGN.matcher(key.isFixed() ? key.head() : ""); found.find(); ) {
      String name = found.group("name");
      if (name == null || table.columns().stream().anyMatch(c -> c.name().equals(name))) {
        doubts.add(
            "%s is fixed text; write ${%s} for the row's value"
                .formatted(found.group(), name == null ? "column" : name));
      }
    }
    if (key.texts().stream().anyMatch(text -> text.contains("*"))) {
      doubts.add("* is fixed text, not a wildcard; reach many keys with incr, purge or a lookup");
    }
    if (key.texts().stream().anyMatch(text -> text.contains(", "))) {
      doubts.add("the comma is part of one key; write several as [\"…\", \"…\"]");
    }
    return doubts;
  }
}
