package dev.unstale.mapping;

import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Guesses which name a user meant. */
public final class Spelling {
  private Spelling() {}

  /** The end of a message: {@code ; did you mean "x"?}, or nothing if no known name is close. */
  public static String suggest(String typed, Collection<String> known) {
    List<String> several = List.of(typed.split(" *, *", -1));
    if (several.size() > 1 && known.containsAll(several)) {
      return "; write a list, as in [" + String.join(", ", several) + "]";
    }
    String wanted = typed.toLowerCase(Locale.ROOT);
    // An ORM calls the column author_id just author.
    String best = known.contains(wanted + "_id") ? wanted + "_id" : null;
    int bestDistance = Math.max(1, wanted.length() / 3) + 1;
    for (String name : known) {
      if (Math.abs(name.length() - wanted.length()) < bestDistance) {
        int distance = distance(wanted, name.toLowerCase(Locale.ROOT));
        if (distance < bestDistance) {
          best = name;
          bestDistance = distance;
        }
      }
    }
    return best == null ? "" : "; did you mean \"" + best + "\"?";
  }

  /** Like {@link #suggest}, but lists the known names if none is close. */
  public static String suggestOrList(String typed, Collection<String> known) {
    String suggestion = suggest(typed, known);
    return suggestion.isEmpty() && !known.isEmpty()
        ? "; use one of: " + String.join(", ", known)
        : suggestion;
  }

  /** Edits between two words, where swapping two neighbours counts as one. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
