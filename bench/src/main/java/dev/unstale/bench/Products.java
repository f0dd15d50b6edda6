package dev.unstale.bench;

import dev.unstale.testkit.Postgres;

/** The table that every benchmark changes: eight columns, with full old rows in the log. */
public final class Products {
  /** Follows from the version, so that a key that holds it is known beforehand. */
  public static final String UPDATED_AT = "to_timestamp(1700000000 + %s)";

  private Products() {}

  public static void create(Postgres database, int rows) {
    database.sql(
        """
        CREATE TABLE products (
          id bigint PRIMARY KEY,
          version integer NOT NULL,
          category_id integer NOT NULL,
          slug text NOT NULL,
          name text NOT NULL,
          price numeric(10, 2) NOT NULL,
          status text NOT NULL,
          updated_at timestamptz NOT NULL
        ) WITH (fillfactor = 50);
        ALTER TABLE products REPLICA IDENTITY FULL
        """);
    database.sql(insert("generate_series(1, " + rows + ")"));
    database.sql("ANALYZE products");
  }

  /** The statement that adds a product for each id of a set. Two products share a category. */
  public static String insert(String ids) {
    return """
        INSERT INTO products
        SELECT id, 1, id / 2, 'product-' || id, 'Product number ' || id, 19.99, 'published', %s
        FROM %s AS id
        """
        .formatted(UPDATED_AT.formatted(1), ids);
  }

  /** The statement that edits the products that match a condition, and raises their version. */
  public static String update(String condition) {
    return "UPDATE products SET version = version + 1, price = price + 1, updated_at = %s WHERE %s"
        .formatted(UPDATED_AT.formatted("version + 1"), condition);
  }

  public static long updatedAtMillis(int version) {
    return (1_700_000_000L + version) * 1000;
  }
}
