package dev.unstale.demo;

import static java.util.Objects.requireNonNull;

import dev.unstale.client.Codec;
import dev.unstale.client.Family;
import dev.unstale.client.Key;
import dev.unstale.client.Policy;
import dev.unstale.client.Unstale;
import dev.unstale.client.WhenUnsure;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The application's reading side. It fills the cache, and has no code that invalidates. */
final class Shop implements AutoCloseable {
  private static final Policy POLICY = Policy.ttl(Duration.ofHours(1));

  private final Connection database;
  private final Unstale unstale;
  private final Family<Product> products;
  private final Family<Product[]> lists;
  private int queries;

  record Product(String name, BigDecimal price) {
    @Override
    public String toString() {
      return name + " at " + price;
    }
  }

  Shop(Connection database, String cacheUrl) {
    this.database = database;
    // The tour says where each value came from, so a busy machine should not make it a miss.
    this.unstale =
        Unstale.builder(cacheUrl, WhenUnsure.loadFromDatabase(10))
            .timeout(Duration.ofSeconds(5))
            .build();
    this.products = unstale.family("product", Codec.json(Product.class), POLICY);
    this.lists = unstale.family("list", Codec.json(Product[].class), POLICY);
  }

  @Nullable Product product(int id, int version) throws SQLException {
    return products.get(
        Key.of("product:" + id).version(version),
        () -> select("id", id).stream().findFirst().orElse(null));
  }

  List<Product> category(int id) throws SQLException {
    Key key = Key.of("list:" + id + ":g").generation("gen:category:" + id);
    return List.of(
        requireNonNull(lists.get(key, () -> select("category_id", id).toArray(Product[]::new))));
  }

  /** How often the database has been asked. */
  int queries() {
    return queries;
  }

  private List<Product> select(String column, int value) throws SQLException {
    queries++;
    try (PreparedStatement select =
        database.prepareStatement(
            "SELECT name, price FROM products WHERE " + column + " = ? ORDER BY id")) {
      select.setInt(1, value);
      ResultSet rows = select.executeQuery();
      List<Product> found = new ArrayList<>();
      while (rows.next()) {
        found.add(new Product(rows.getString(1), rows.getBigDecimal(2)));
      }
      return found;
    }
  }

  @Override
  public void close() {
    unstale.close();
  }
}
