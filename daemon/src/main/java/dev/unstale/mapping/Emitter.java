package dev.unstale.mapping;

import dev.unstale.mapping.expression.Scope.Unnest;
import dev.unstale.mapping.expression.Unevaluable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled action: it turns one image of a row into commands. */
final class Emitter {
  static final int MAX_ELEMENTS = 10_000;

  private final Action action;
  private final String[] prefixes;
  private final KeyTemplate key;
  private final @Nullable KeyTemplate argument;
  private final List<Unnest> unnests;
  private final int width;
  private final boolean swept;

  /**
   * Binds an action to a row's layout.
   *
   * @param width the number of columns before the elements of the unnests
   * @param swept whether a sweep must find its keys by their templates
   */
  Emitter(
      Action action,
      List<String> prefixes,
      KeyTemplate key,
      @Nullable KeyTemplate argument,
      List<Unnest> unnests,
      int width,
      boolean swept) {
    this.action = action;
    this.prefixes = prefixes.toArray(String[]::new);
    this.key = key;
    this.argument = argument;
    this.unnests = unnests;
    this.width = width;
    this.swept = swept;
  }

  void emit(Rule rule, Row row, Effects out) {
    if (unnests.isEmpty()) {
      emitOne(rule, row, out);
    } else {
      List<@Nullable String> elements = new ArrayList<>();
      expand(rule, new JoinedRow(row, width, new TextRow(elements)), elements, MAX_ELEMENTS, out);
    }
  }

  /**
   * Goes through each combination of the remaining unnests' elements. Returns what is left of the
   * budget, which is negative once the limit is passed.
   */
  private int expand(Rule rule, Row row, List<@Nullable String> chosen, int budget, Effects out) {
    List<@Nullable String> elements;
    try {
      elements = unnests.get(chosen.size()).elements(row);
    } catch (RuntimeException e) {
      rule.failed(e, out);
      return budget;
    }
    int left = budget;
    for (int i = 0; i < elements.size() && left >= 0; i++) {
      if (--left < 0) {
        rule.failed(
            new Unevaluable("unnest gave more than " + MAX_ELEMENTS + " elements for one row"),
            out);
        break;
      }
      chosen.add(elements.get(i));
      if (chosen.size() == unnests.size()) {
        emitOne(rule, row, out);
      } else {
        left = expand(rule, row, chosen, left, out);
      }
      chosen.remove(chosen.size() - 1);
    }
    return left;
  }

  private void emitOne(Rule rule, Row row, Effects out) {
    String name;
    String value;
    try {
      name = key.render(row);
      value = name == null || argument == null ? null : argument.render(row);
    } catch (RuntimeException e) {
      rule.failed(e, out);
      return;
    }
    if (name == null || (argument != null && value == null)) {
      return;
    }
    for (String prefix : prefixes) {
      out.command(new Command(action, prefix.isEmpty() ? name : prefix.concat(name), value));
    }
    if (swept
        && (key.escapesSweep(name)
            || (argument != null && value != null && argument.escapesSweep(value)))) {
      out.unsweepable(rule);
    }
  }
}
