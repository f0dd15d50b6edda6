package dev.unstale.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints rows of text with their columns lined up. */
final class Columns {
  private Columns() {}

  static void print(PrintWriter out, List<List<String>> rows) {
    String format =
        IntStream.range(0, rows.get(0).size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .mapToObj(width -> "%-" + (width + 2) + "s")
            .collect(Collectors.joining());
    rows.forEach(row -> out.println(format.formatted(row.toArray()).stripTrailing()));
  }
}
