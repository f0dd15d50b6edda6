package dev.unstale.bench.faults;

import dev.unstale.bench.Dialect;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;

/** What the application caches: each product, and each category's list under its generation. */
final class Shop {
  /** The products from 1 to this one are written to. */
  static final int PRODUCTS = 22_000;

  static final int CATEGORIES = PRODUCTS / 2;

  /** Written only to learn whether the contender has caught up. Alone in its category. */
  static final int PROBE = PRODUCTS + 2;

  /** Never written, so only a sweep, or an emptied cache, loses its key. */
  static final int BYSTANDER = PRODUCTS + 4;

  static final int LAST_ID = BYSTANDER;

  /** What is cached for a product or a list that does not exist. */
  static final String NOT_FOUND = "not found";

  /** Lists of past generations stay for some rounds, for a counter that goes back to find. */
  static final Duration LIST_LIFETIME = Duration.ofMinutes(1);

  private Shop() {}

  /** Most products are cached before a round. These are left for readers to load as they change. */
  static boolean startsUncached(int id) {
    return id % 10 == 0;
  }

  static int categoryOf(String product) {
    return product.equals(NOT_FOUND)
        ? 0
        : Integer.parseInt(product.substring(product.indexOf('/') + 1));
  }

  static String listKey(int category, String generation) {
    return "list:" + category + ":g" + generation;
  }

  /** What a reader writes to a counter that is missing. */
  static String firstGeneration() {
    return String.valueOf(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
  }

  /** The cached form of the products in a range, by id. */
  static Map<Integer, String> products(Connection database, int from, int to) throws SQLException {
    return read(
        database,
        "SELECT id, concat_ws('/', price, category_id) FROM products WHERE id BETWEEN %d AND %d"
            .formatted(from, to));
  }

  /** The cached form of the lists in a range, by category. */
  static Map<Integer, String> lists(Dialect dialect, Connection database, int from, int to)
      throws SQLException {
    return read(
        database,
        """
        SELECT category_id, %s
        FROM products WHERE category_id BETWEEN %d AND %d GROUP BY 1
        """
            .formatted(dialect.listing(), from, to));
  }

  private static Map<Integer, String> read(Connection database, String select) throws SQLException {
    Map<Integer, String> values = new HashMap<>();
    try (Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(select)) {
      while (rows.next()) {
        values.put(rows.getInt(1), rows.getString(2));
      }
    }
    return values;
  }
}
