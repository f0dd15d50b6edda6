package dev.unstale.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Exit;
import dev.unstale.testkit.Node;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Program;
import dev.unstale.testkit.Programs;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The shipped recipes, unchanged, against the libraries that they are written for. */
class RecipesIT {
  private static final String READERS = "daemon/src/test/resources/dev/unstale/mapping/";

  /** Debian 12's Django is older than Django's own Redis backend, and needs django-redis. */
  private static final Program DJANGO =
      new Program(
          "django_redis",
          "python3",
          List.of("python3-django", "python3-django-redis"),
          List.of("django=6.0", "django-redis"),
          python -> Exit.of(python, "-c", "import django, django_redis").code() == 0);

  @AutoClose private static final Postgres SERVER = Postgres.start();
  @AutoClose private final Postgres database = SERVER.newDatabase();
  @AutoClose private final Valkey cache = Valkey.start();

  @Test
  void springReadsTheFreshValue() throws IOException {
    database.sql(
        """
        CREATE TABLE products (id int PRIMARY KEY, price int);
        CREATE TABLE translations (product_id int, lang text, price int);
        INSERT INTO products VALUES (7, 10);
        INSERT INTO translations VALUES (7, 'en', 10);
        """);
    try (var spring = new SpringReader(cache.port())) {
      prove("spring", "products", spring::read, "UPDATE translations SET price = 11");
    }
  }

  @Test
  void djangoReadsTheFreshValue() throws IOException {
    database.sql(
        """
        CREATE TABLE shop_product (id int PRIMARY KEY, category_id int, price int);
        INSERT INTO shop_product VALUES (7, 1, 10);
        """);
    Path python = Programs.find(DJANGO);
    String script = Checkout.resolve(READERS + "django_reader.py").toString();

    prove(
        "django",
        "shop_product",
        price -> Exit.of(python, script, cache.url(), price).output(),
        "");
  }

  @Test
  void keyvReadsTheFreshValue() throws IOException {
    database.sql(
        "CREATE TABLE products (id int PRIMARY KEY, price int); INSERT INTO products VALUES (7, 10)");
    Node node =
        Node.install(Checkout.resolve("daemon/target/keyv"), "keyv@5.6.0", "@keyv/redis@5.1.6");
    Path script = Checkout.resolve(READERS + "keyv_reader.mjs");

    prove("keyv", "products", price -> node.run(script, cache.url(), price), "");
  }

  /**
   * A reader takes the database's price, which it uses on a miss, and returns the three prices that
   * it saw.
   */
  private void prove(String recipe, String table, UnaryOperator<String> reader, String alsoSql)
      throws IOException {
    String mappings = Files.readString(Checkout.resolve("mappings/recipes/" + recipe + ".yaml"));
    String price = "SELECT price FROM " + table;
    try (Daemon daemon = Daemon.of(database.url(), cache.url(), mappings)) {
      // Without a first sweep, only the row change can remove an entry.
      daemon.setup().start("--assume-fresh");
      assertThat(reader.apply(database.query(price))).isEqualTo("10 10 10");
      assertThat(reader.apply("a miss")).isEqualTo("10 10 10");

      database.sql("UPDATE " + table + " SET price = 11; " + alsoSql);

      Wait.until(
          () -> reader.apply(database.query(price)).equals("11 11 11"),
          recipe + " still reads an old price");
    }
  }
}
