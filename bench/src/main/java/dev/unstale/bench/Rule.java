package dev.unstale.bench;

import java.util.Collection;

/** A job that every pipeline can do: the daemon from its mappings, a baseline from code. */
public enum Rule {
  VERSIONED_KEY(
      "version",
      """
      tables:
        products:
          unlink: "product:${id}:v${version}"
      """),
  KEY_AND_COUNTER(
      "category_id",
      """
      tables:
        products:
          unlink: "product:${id}"
          incr: "gen:category:${category_id}"
      """);

  private final String column;
  private final String mappings;

  Rule(String column, String mappings) {
    this.column = column;
    this.mappings = mappings;
  }

  /** The one column that the rule reads besides the id. */
  public String column() {
    return column;
  }

  public String mappings() {
    return mappings;
  }

  /** Adds what one row, old or new, calls for. */
  public void apply(Object id, Object value, Collection<String> unlink, Collection<String> incr) {
    if (this == VERSIONED_KEY) {
      unlink.add(versionedKey(id, value));
    } else {
      unlink.add(rowKey(id));
      incr.add(counterKey(value));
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
