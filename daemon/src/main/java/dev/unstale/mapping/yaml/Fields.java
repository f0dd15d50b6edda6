package dev.unstale.mapping.yaml;

import dev.unstale.mapping.Durations;
import dev.unstale.mapping.Place;
import dev.unstale.mapping.Problem;
import dev.unstale.mapping.Spelling;
import dev.unstale.mapping.yaml.Node.Entry;
import dev.unstale.mapping.yaml.Node.Mapping;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Strict access to a mapping with known fields. What does not fit is reported and left out. */
public final class Fields {
  private static final Pattern GLUED = Pattern.compile("[a-z_-]+:[\"'\\[{]");

  private final Map<String, Node> values = new HashMap<>();
  private final Place place;
  private final String what;
  private final Consumer<Problem> problems;
  private boolean understood;

  /**
   * Reports each field that is not known. One that starts with {@code x-} is passed over, which
   * gives anchors a home.
   *
   * @param what names the mapping in messages, such as "a rule"
   */
  public Fields(Node node, String what, List<String> known, Consumer<Problem> problems) {
    this.place = node.place();
    this.what = what;
    this.problems = problems;
    this.understood = node instanceof Mapping;
    for (Entry entry : entries(node, what, problems)) {
      String name = entry.key().text();
      if (known.contains(name)) {
        values.put(name, entry.value());
      } else if (!name.startsWith("x-")) {
        understood = false;
        problems.accept(
            new Problem(
                entry.key().place(),
                what + " has no field \"" + name + "\"" + Spelling.suggestOrList(name, known)));
      }
    }
  }

  /** The entries of a node that must be a mapping. */
  public static List<Entry> entries(Node node, String what, Consumer<Problem> problems) {
    if (node instanceof Mapping mapping) {
      return mapping.entries();
    }
    problems.accept(
        new Problem(
            node.place(),
            "expected \"name: value\" pairs for "
                + what
                + " but found "
                + node.description()
                + mend(node)));
    return List.of();
  }

  private static String mend(Node notPairs) {
    if (notPairs instanceof Scalar scalar
        && scalar.plain()
        && GLUED.matcher(scalar.text()).lookingAt()) {
      return "; put a space after the name's colon";
    }
    return notPairs instanceof Node.Sequence list
            && !list.items().isEmpty()
            && list.items().stream().allMatch(Mapping.class::isInstance)
        ? "; remove the dashes"
        : "";
  }

  /** A node that must be text. */
  public static @Nullable Scalar text(Node node, String field, Consumer<Problem> problems) {
    if (node instanceof Scalar scalar && !scalar.isNull()) {
      return scalar;
    }
    String mend = node instanceof Scalar ? "give it a value" : "write one value, in quotes";
    problems.accept(
        new Problem(
            node.place(),
            "expected text for \"" + field + "\" but found " + node.description() + "; " + mend));
    return null;
  }

  /** Whether every field was known. If not, a missing field is most likely a misspelt one. */
  public boolean understood() {
    return understood;
  }

  public @Nullable Node get(String field) {
    return values.get(field);
  }

  public @Nullable Scalar text(String field) {
    Node node = values.get(field);
    return node == null ? null : text(node, field, problems);
  }

  public Duration duration(String field, Duration otherwise) {
    Scalar text = text(field);
    if (text != null) {
      try {
        return Durations.parse(text.text());
      } catch (IllegalArgumentException e) {
        problems.accept(new Problem(text.place(), String.valueOf(e.getMessage())));
      }
    }
    return otherwise;
  }

  public @Nullable Node required(String field) {
    Node node = values.get(field);
    if (node == null && understood) {
      problems.accept(new Problem(place, what + " needs \"" + field + "\"; add it"));
    }
    return node;
  }

  public @Nullable Scalar requiredText(String field) {
    return required(field) == null ? null : text(field);
  }

  /** The values of a field that takes one value or a list. Empty if it is absent. */
  public List<Node> list(String field) {
    Node node = values.get(field);
    if (node == null) {
      return List.of();
    }
    List<Node> items = node.oneOrMany();
    if (items.isEmpty()) {
      problems.accept(
          new Problem(node.place(), "\"" + field + "\" is an empty list; fill it or remove it"));
    }
    return items;
  }

  public List<Scalar> texts(String field) {
    var texts = new ArrayList<Scalar>();
    for (Node item : list(field)) {
      Scalar text = text(item, field, problems);
      if (text != null) {
        texts.add(text);
      }
    }
    return texts;
  }
}
