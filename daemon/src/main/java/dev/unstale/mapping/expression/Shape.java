package dev.unstale.mapping.expression;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/**
 * A set of texts, such as all that an expression can print. Matching carries the set of positions
 * reached so far from piece to piece, so it never backtracks and is linear in the text's length.
 */
public sealed interface Shape {
  int UNBOUNDED = Integer.MAX_VALUE;

  /**
   * The positions at which this shape can end when it starts at one of {@code starts}.
   *
   * @param wide whether free text may hold a colon
   */
  BitSet advance(String text, BitSet starts, boolean wide);

  /** The most colons that a match can hold. */
  int colons();

  /** Whether a user's text is part of it, so that a value with a colon may fall outside. */
  default boolean hasFreeText() {
    return false;
  }

  default boolean matches(String text, boolean wide) {
    var start = new BitSet();
    start.set(0);
    return advance(text, start, wide).get(text.length());
  }

  static Shape sequence(Shape... pieces) {
    return sequence(List.of(pieces));
  }

  /** Joins neighbouring literals, so that a leading literal is all of the fixed text. */
  static Shape sequence(List<Shape> pieces) {
    var flat = new ArrayList<Shape>();
    for (Shape piece : pieces) {
      for (Shape part : piece instanceof Sequence inner ? inner.pieces() : List.of(piece)) {
        int last = flat.size() - 1;
        if (last >= 0 && flat.get(last) instanceof Literal a && part instanceof Literal b) {
          flat.set(last, new Literal(a.text() + b.text()));
        } else {
          flat.add(part);
        }
      }
    }
    return flat.size() == 1 ? flat.get(0) : new Sequence(List.copyOf(flat));
  }

  static Shape choice(List<Shape> options) {
    List<Shape> distinct = options.stream().distinct().toList();
    return distinct.size() == 1 ? distinct.get(0) : new Choice(distinct);
  }

  static Shape optional(Shape... pieces) {
    return new Choice(List.of(sequence(pieces), new Literal("")));
  }

  /** Exactly this text. */
  record Literal(String text) implements Shape {
    @Override
    public BitSet advance(String key, BitSet starts, boolean wide) {
      var ends = new BitSet();
      for (int at = starts.nextSetBit(0); at >= 0; at = starts.nextSetBit(at + 1)) {
        if (key.startsWith(text, at)) {
          ends.set(at + text.length());
        }
      }
      return ends;
    }

    @Override
    public int colons() {
      return text.length() - text.replace(":", "").length();
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** From {@code min} to {@code max} characters of one class. */
  record Run(IntPredicate allowed, int min, int max) implements Shape {
    @Override
    public BitSet advance(String text, BitSet starts, boolean wide) {
      var ends = new BitSet();
      // Both cursors only move forward: a later start never ends before an earlier one.
      int end = 0;
      int marked = 0;
      for (int at = starts.nextSetBit(0); at >= 0; at = starts.nextSetBit(at + 1)) {
        end = Math.max(end, at);
        while (end < text.length() && end - at < max && allowed.test(text.charAt(end))) {
          end++;
        }
        if (end - at >= min) {
          ends.set(Math.max(marked, at + min), end + 1);
          marked = end + 1;
        }
      }
      return ends;
    }

    @Override
    public int colons() {
      return allowed.test(':') ? max : 0;
    }
  }

  /** A user's text, which stops at a colon unless the match is wide. */
  record FreeText() implements Shape {
    private static final Shape SEGMENT = new Run(c -> c != ':', 0, UNBOUNDED);

    @Override
    public BitSet advance(String text, BitSet starts, boolean wide) {
      return (wide ? Shapes.ANYTHING : SEGMENT).advance(text, starts, wide);
    }

    @Override
    public int colons() {
      return 0;
    }

    @Override
    public boolean hasFreeText() {
      return true;
    }

    @Override
    public String toString() {
      return "<text>";
    }
  }

  /** One piece after another. */
  record Sequence(List<Shape> pieces) implements Shape {
    @Override
    public BitSet advance(String text, BitSet starts, boolean wide) {
      BitSet reached = starts;
      for (int i = 0; i < pieces.size() && !reached.isEmpty(); i++) {
        reached = pieces.get(i).advance(text, reached, wide);
      }
      return reached;
    }

    @Override
    public int colons() {
      return (int) Math.min(UNBOUNDED, pieces.stream().mapToLong(Shape::colons).sum());
    }

    @Override
    public boolean hasFreeText() {
      return pieces.stream().anyMatch(Shape::hasFreeText);
    }

    @Override
    public String toString() {
      return pieces.stream().map(Shape::toString).collect(Collectors.joining());
    }
  }

  /** Any one of the options. With none it matches nothing, as NULL prints nothing. */
  record Choice(List<Shape> options) implements Shape {
    @Override
    public BitSet advance(String text, BitSet starts, boolean wide) {
      var ends = new BitSet();
      options.forEach(option -> ends.or(option.advance(text, starts, wide)));
      return ends;
    }

    @Override
    public int colons() {
      return options.stream().mapToInt(Shape::colons).max().orElse(0);
    }

    @Override
    public boolean hasFreeText() {
      return options.stream().anyMatch(Shape::hasFreeText);
    }

    @Override
    public String toString() {
      return options.stream().map(Shape::toString).collect(Collectors.joining("|", "(", ")"));
    }
  }

  /** Any of the parts, in order, with the separator between those that are there. */
  record Joined(Shape separator, List<Shape> parts) implements Shape {
    @Override
    public BitSet advance(String text, BitSet starts, boolean wide) {
      var ends = new BitSet();
      for (Shape part : parts) {
        var next = (BitSet) starts.clone();
        next.or(separator.advance(text, ends, wide));
        ends.or(part.advance(text, next, wide));
      }
      ends.or(starts);
      return ends;
    }

    @Override
    public int colons() {
      long between = (long) separator.colons() * (parts.size() - 1);
      return (int) Math.min(UNBOUNDED, between + new Sequence(parts).colons());
    }

    @Override
    public boolean hasFreeText() {
      return separator.hasFreeText() || new Sequence(parts).hasFreeText();
    }

    @Override
    public String toString() {
      return parts.stream().map(Shape::toString).collect(Collectors.joining(separator.toString()));
    }
  }

  /** A shape with a short form for people. */
  record Labelled(String label, Shape shape) implements Shape {
    @Override
    public BitSet advance(String text, BitSet starts, boolean wide) {
      return shape.advance(text, starts, wide);
    }

    @Override
    public int colons() {
      return shape.colons();
    }

    @Override
    public boolean hasFreeText() {
      return shape.hasFreeText();
    }

    @Override
    public String toString() {
      return label;
    }
  }
}
