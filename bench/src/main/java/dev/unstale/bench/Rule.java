package dev.unstale.bench;

import java.util.Collection;

/** A job that every pipeline can do: the daemon from its mappings, a baseline from code. */
public enum Rule {
  VERSIONED_KEY(
      "id",
      "version",
      """
          unlink: "product:${id}:v${version}"
      """),
  SLUG_KEY(
      "slug",
      "version",
      """
          unlink: "product:${slug}:v${version}"
      """),
  FIVE_KEYS(
      "id",
      "version",
      """
          unlink:
            - "product:${id}:v${version}"
            - "view1:${id}:v${version}"
            - "view2:${id}:v${version}"
            - "view3:${id}:v${version}"
            - "view4:${id}:v${version}"
      """),
  HOT_COUNTER(
      "id",
      "version",
      """
          unlink: "product:${id}:v${version}"
          incr: "gen:products"
      """),
  KEY_AND_COUNTER(
      "id",
      "category_id",
      """
          unlink: "product:${id}"
          incr: "gen:category:${category_id}"
      """);

  private final String keyColumn;
  private final String column;
  private final String actions;

  Rule(String keyColumn, String column, String actions) {
    this.keyColumn = keyColumn;
    this.column = column;
    this.actions = actions;
  }

  /** The column that tells the products apart. */
  public String keyColumn() {
    return keyColumn;
  }

  /** The one other column that the rule reads. */
  public String column() {
    return column;
  }

  public String mappings() {
    return "tables:\n  products:\n" + actions;
  }

  /** Adds what one row, old or new, calls for. */
  public void apply(Object id, Object value, Collection<String> unlink, Collection<String> incr) {
    unlink.add(this == KEY_AND_COUNTER ? rowKey(id) : versionedKey(id, value));
    switch (this) {
      case KEY_AND_COUNTER -> incr.add(counterKey(value));
      case HOT_COUNTER -> incr.add("gen:products");
      case FIVE_KEYS -> {
        for (int view = 1; view <= 4; view++) {
          unlink.add("view" + view + ":" + id + ":v" + value);
        }
      }
      default -> {}
    }
  }

  public static String versionedKey(Object id, Object version) {
    return "product:" + id + ":v" + version;
  }

  public static String rowKey(Object id) {
    return "product:" + id;
  }

  public static String counterKey(Object category) {
    return "gen:category:" + category;
  }
}
