package dev.unstale.mapping;

import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Shape;
import dev.unstale.mapping.expression.Shapes;
import java.util.ArrayList;
import java.util.BitSet;

/** The patterns of {@code SCAN MATCH}: {@code * ? [a-z] [^a]}, with a backslash to escape. */
final class Glob {
  private Glob() {}

  /** Throws InvalidExpression if the pattern is malformed. */
  static Shape parse(String glob) {
    if (glob.isEmpty() || glob.contains("${")) {
      throw new InvalidExpression("a sweep pattern is a glob; write one such as \"page:*\"");
    }
    var pieces = new ArrayList<Shape>();
    for (int at = 0; at < glob.length(); at++) {
      switch (glob.charAt(at)) {
        case '*' -> pieces.add(Shapes.ANYTHING);
        case '?' -> pieces.add(new Shape.Labelled("?", new Shape.Run(c -> true, 1, 1)));
        case '[' -> {
          int close = closingBracket(glob, at);
          pieces.add(characterClass(glob.substring(at, close + 1)));
          at = close;
        }
        default -> {
          at += glob.charAt(at) == '\\' && at + 1 < glob.length() ? 1 : 0;
          pieces.add(new Shape.Literal(glob.substring(at, at + 1)));
        }
      }
    }
    return Shape.sequence(pieces);
  }

  private static int closingBracket(String glob, int open) {
    for (int at = open + 1; at < glob.length(); at += glob.charAt(at) == '\\' ? 2 : 1) {
      if (glob.charAt(at) == ']') {
        return at;
      }
    }
    throw new InvalidExpression("the [ in this pattern is never closed; add ], or write \\[");
  }

  private static Shape characterClass(String brackets) {
    boolean negated = brackets.charAt(1) == '^';
    int end = brackets.length() - 1;
    var members = new BitSet();
    for (int at = negated ? 2 : 1; at < end; at++) {
      char first = brackets.charAt(brackets.charAt(at) == '\\' ? ++at : at);
      char last = first;
      if (at + 2 < end && brackets.charAt(at + 1) == '-') {
        at += 2;
        last = brackets.charAt(at);
      }
      members.set(Math.min(first, last), Math.max(first, last) + 1);
    }
    return new Shape.Labelled(brackets, new Shape.Run(c -> members.get(c) != negated, 1, 1));
  }
}
