package dev.unstale.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Program;
import dev.unstale.testkit.Programs;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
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
          python -> attempt(python, "-c", "import django, django_redis").exitCode() == 0);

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

    prove("django", "shop_product", price -> run(python, script, cache.url(), price), "");
  }

  @Test
  void keyvReadsTheFreshValue() throws IOException {
    database.sql(
        "CREATE TABLE products (id int PRIMARY KEY, price int); INSERT INTO products VALUES (7, 10)");
    Path node = Programs.node();
    Path project = Files.createDirectories(Checkout.resolve("daemon/target/keyv"));
    Path script = project.resolve("reader.mjs");
    Files.copy(
        Checkout.resolve(READERS + "keyv_reader.mjs"), script, StandardCopyOption.REPLACE_EXISTING);
    run(
        node.resolveSibling("npm"),
        "install",
        "--prefix=" + project,
        "--ignore-scripts",
        "--no-audit",
        "--prefer-offline",
        "keyv@5.6.0",
        "@keyv/redis@5.1.6");

    prove("keyv", "products", price -> run(node, script.toString(), cache.url(), price), "");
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

  private static String run(Path program, String... arguments) {
    Exit exit = attempt(program, arguments);
    assertThat(exit.exitCode()).as(exit.log()).isZero();
    return exit.log().strip();
  }

  private record Exit(int exitCode, String log) {}

  private static Exit attempt(Path program, String... arguments) {
    var builder = new ProcessBuilder(program.toString());
    builder.command().addAll(List.of(arguments));
    // npm finds node by the PATH.
    builder
        .environment()
        .merge(
            "PATH", program.getParent().toString(), (old, own) -> own + File.pathSeparator + old);
    try (Scratch scratch = Scratch.create("reader");
        Child child = Child.start(builder, scratch.path().resolve("log"))) {
      return new Exit(child.awaitExit(Duration.ofMinutes(3)), child.log());
    }
  }
}
