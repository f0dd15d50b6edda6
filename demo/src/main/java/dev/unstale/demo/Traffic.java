package dev.unstale.demo;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Customers and price changes, on products of their own, so that the charts have something to show.
 */
public final class Traffic {
  /** Between steps. */
  static final Duration PAUSE = Duration.ofMillis(10);

  private static final int FIRST_ID = 900_000;
  private static final Pattern OWN_KEY = Pattern.compile(":9\\d{5}\\b");
  private static final int PRODUCTS = 1000;
  private static final int CATEGORIES = 100;
  private static final int READS_PER_WRITE = 5;

  private final Random random = new Random();
  private final Connection database;
  private final Shop shop;

  /** Stocks the shop, unless an earlier run has. */
  Traffic(Connection database, Shop shop) throws SQLException {
    this.database = database;
    this.shop = shop;
    try (Statement stock = database.createStatement()) {
      stock.execute(
          """
          INSERT INTO categories SELECT %1$d + n, 'Aisle ' || n FROM generate_series(0, %2$d - 1) n
            ON CONFLICT DO NOTHING;
          INSERT INTO products (id, category_id, name, price)
            SELECT %1$d + n, %1$d + n %% %2$d, 'Item ' || n, 10 FROM generate_series(0, %3$d - 1) n
            ON CONFLICT DO NOTHING
          """
              .formatted(FIRST_ID, CATEGORIES, PRODUCTS));
    }
  }

  /** For docker-compose.yml, which gives it a JDBC URL and the cache's URL. */
  public static void main(String[] arguments) throws SQLException, InterruptedException {
    try (Connection database = DriverManager.getConnection(arguments[0]);
        var shop = new Shop(database, arguments[1])) {
      var traffic = new Traffic(database, shop);
      while (true) {
        traffic.step();
        Thread.sleep(PAUSE.toMillis());
      }
    }
  }

  static boolean uses(String key) {
    return OWN_KEY.matcher(key).find();
  }

  /** One price changes, and a few customers look around. */
  void step() throws SQLException {
    try (PreparedStatement update =
        database.prepareStatement("UPDATE products SET price = ? / 100.0 WHERE id = ?")) {
      update.setInt(1, random.nextInt(100, 10_000));
      update.setInt(2, anyOf(PRODUCTS));
      update.executeUpdate();
    }
    for (int read = 0; read < READS_PER_WRITE; read++) {
      shop.product(anyOf(PRODUCTS), 1);
    }
    shop.category(anyOf(CATEGORIES));
  }

  private int anyOf(int count) {
    return FIRST_ID + random.nextInt(count);
  }
}
