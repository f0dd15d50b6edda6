package dev.unstale.mapping;

import dev.unstale.mapping.expression.Expression;
import dev.unstale.mapping.expression.Shape;
import dev.unstale.mapping.expression.Unevaluable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled template. */
final class KeyTemplate {
  static final int MAX_LENGTH = 16_384;

  private final String[] texts;
  private final Expression.Evaluator[] values;
  private final int capacity;
  private final int colons;
  private final @Nullable Shape watched;

  KeyTemplate(Template template, List<Expression> placeholders) {
    this.texts = template.texts().toArray(String[]::new);
    this.values =
        placeholders.stream().map(Expression::evaluator).toArray(Expression.Evaluator[]::new);
    this.capacity = template.fixedLength() + 20 * values.length;
    this.colons = colons(String.join("", texts));
    Shape shape = template.shape(placeholders.stream().map(Expression::shape).toList());
    this.watched = shape.hasFreeText() ? shape : null;
  }

  /** Returns null if a placeholder is NULL. */
  @Nullable String render(Row row) {
    String text;
    if (values.length == 0) {
      text = texts[0];
    } else if (values.length == 1) {
      String value = values[0].evaluate(row);
      text = value == null ? null : texts[0] + value + texts[1];
    } else {
      text = renderMany(row);
    }
    if (text != null && text.length() > MAX_LENGTH) {
      throw new Unevaluable("a key or a message is longer than " + MAX_LENGTH + " characters");
    }
    return text;
  }

  private @Nullable String renderMany(Row row) {
    var text = new StringBuilder(capacity).append(texts[0]);
    for (int i = 0; i < values.length; i++) {
      String value = values[i].evaluate(row);
      if (value == null) {
        return null;
      }
      text.append(value).append(texts[i + 1]);
    }
    return text.toString();
  }

  /** Whether a colon from the row keeps this result from matching the template's own pattern. */
  boolean escapesSweep(String rendered) {
    return watched != null && colons(rendered) > colons && !watched.matches(rendered, false);
  }

  private static int colons(String text) {
    int count = 0;
    for (int at = text.indexOf(':'); at >= 0; at = text.indexOf(':', at + 1)) {
      count++;
    }
    return count;
  }
}
