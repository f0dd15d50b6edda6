package dev.unstale.mapping.yaml;

import dev.unstale.mapping.Place;
import java.util.List;

/** A YAML value, with its aliases and merge keys resolved. */
public sealed interface Node {
  Place place();

  /** What this is, for a message such as "expected text but found a list". */
  String description();

  /** The items of a list, or else this value alone. */
  default List<Node> oneOrMany() {
    return List.of(this);
  }

  /**
   * Text as it was typed: {@code no} and {@code 010} are not turned into a boolean and a number.
   *
   * @param plain whether it is neither quoted nor a block
   * @param verbatim whether it stands on one line without escapes, so that offsets are columns
   */
  record Scalar(String text, Place place, boolean plain, boolean verbatim) implements Node {
    public boolean isNull() {
      return plain
          && switch (text) {
            case "", "~", "null", "Null", "NULL" -> true;
            default -> false;
          };
    }

    /** The place of a character of the text, or of the whole where that cannot be told. */
    public Place placeAt(int offset) {
      if (!verbatim) {
        return place;
      }
      int column = place.column() + (plain ? 0 : 1) + text.codePointCount(0, offset);
      return new Place(place.file(), place.line(), column);
    }

    @Override
    public String description() {
      return isNull() ? "nothing" : "text";
    }
  }

  /** A list. */
  record Sequence(List<Node> items, Place place) implements Node {
    @Override
    public List<Node> oneOrMany() {
      return items;
    }

    @Override
    public String description() {
      return "a list";
    }
  }

  /** Entries in the file's order. No key occurs twice. */
  record Mapping(List<Entry> entries, Place place) implements Node {
    @Override
    public String description() {
      return "\"name: value\" pairs";
    }
  }

  /** One {@code key: value} of a mapping. */
  record Entry(Scalar key, Node value) {}
}
