package dev.unstale.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A Markdown table of figures, and below it each target with its verdict. */
public final class Report {
  private final List<String> table = new ArrayList<>();
  private final List<String> verdicts = new ArrayList<>();
  private boolean missed;

  public Report(String... headings) {
    row(headings);
    row(Collections.nCopies(headings.length, "---").toArray(String[]::new));
  }

  public void row(String... cells) {
    table.add("| " + String.join(" | ", cells) + " |");
  }

  public void atMost(String what, double found, double limit) {
    target(what + ": " + figure(found) + ", at most " + figure(limit), found <= limit);
  }

  public void atLeast(String what, double found, double limit) {
    target(what + ": " + figure(found) + ", at least " + figure(limit), found >= limit);
  }

  public void target(String what, boolean met) {
    verdicts.add((met ? "- met: " : "- MISSED: ") + what);
    missed |= !met;
  }

  /** Prints the report and returns the exit code. */
  public int print() {
    System.out.println("\n" + String.join("\n", table) + "\n\n" + String.join("\n", verdicts));
    return missed ? 1 : 0;
  }

  /** About three digits, or all of a whole number's. */
  public static String figure(double value) {
    int decimals = value >= 100 || value == Math.rint(value) ? 0 : value >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }

  public static void progress(String news) {
    System.err.println(news);
  }
}
