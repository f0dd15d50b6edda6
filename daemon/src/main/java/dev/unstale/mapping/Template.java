package dev.unstale.mapping;

import dev.unstale.mapping.expression.InvalidExpression;
import dev.unstale.mapping.expression.Shape;
import dev.unstale.mapping.expression.Syntax;
import dev.unstale.mapping.expression.SyntaxReader;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Text with <code>${…}</code> placeholders, as written.
 *
 * @param texts the fixed text before each placeholder, and after the last
 */
record Template(List<String> texts, List<Placeholder> placeholders, Place place) {
  /** An expression and where it stands. */
  record Placeholder(Syntax syntax, Place place) {}

  /** Returns null if there were problems. */
  static @Nullable Template parse(Scalar scalar, SyntaxReader reader, Consumer<Problem> problems) {
    String source = scalar.text();
    var texts = new ArrayList<String>(3);
    var placeholders = new ArrayList<Placeholder>(2);
    int done = 0;
    for (int open = source.indexOf("${"); open >= 0; open = source.indexOf("${", done)) {
      int close = closingBrace(source, open + 2);
      if (close < 0) {
        problems.accept(
            new Problem(
                scalar.placeAt(open),
                "this ${ is never closed; add the } or the quote that it lacks"
                    + (scalar.plain() ? ", and put the whole value in double quotes" : "")));
        return null;
      }
      texts.add(source.substring(done, open));
      Place place = scalar.placeAt(open + 2);
      try {
        placeholders.add(new Placeholder(reader.read(source.substring(open + 2, close)), place));
      } catch (InvalidExpression e) {
        problems.accept(new Problem(place, e.getMessage()));
      }
      done = close + 1;
    }
    texts.add(source.substring(done));
    return placeholders.size() == texts.size() - 1
        ? new Template(List.copyOf(texts), List.copyOf(placeholders), scalar.place())
        : null;
  }

  private static int closingBrace(String source, int from) {
    for (int at = from; at < source.length(); at++) {
      char c = source.charAt(at);
      if (c == '}') {
        return at;
      }
      if (c == '\'' || c == '"') {
        at = source.indexOf(c, at + 1);
      }
      if (at < 0 || c == '{') {
        break;
      }
    }
    return -1;
  }

  boolean isFixed() {
    return placeholders.isEmpty();
  }

  /** The text before the first placeholder. */
  String head() {
    return texts.get(0);
  }

  int fixedLength() {
    return texts.stream().mapToInt(String::length).sum();
  }

  /** All that this can give, from all that each of its placeholders can. */
  Shape shape(List<Shape> ofPlaceholders) {
    var pieces = new ArrayList<Shape>(List.of(new Shape.Literal(head())));
    for (int i = 0; i < ofPlaceholders.size(); i++) {
      pieces.add(ofPlaceholders.get(i));
      pieces.add(new Shape.Literal(texts.get(i + 1)));
    }
    return Shape.sequence(pieces);
  }

  String canonical() {
    var parts = new ArrayList<>(texts);
    placeholders.forEach(placeholder -> parts.add(placeholder.syntax().canonical()));
    return Fingerprint.join(parts);
  }
}
