package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Lookups that work, and lookups that cannot. */
@ParameterizedClass
@EnumSource(Engine.class)
class LookupsIT {
  private final Engine engine;
  @AutoClose private final Rig rig;

  LookupsIT(Engine engine) {
    this.engine = engine;
    this.rig = new Rig(engine);
  }

  @Test
  void equalLookupsInABatchRunOnceAndValuesAreOnlyEverParameters() {
    Daemon daemon =
        rig.start(
            """
            CREATE TABLE shops (name varchar(50) PRIMARY KEY, id int);
            CREATE TABLE items (id int PRIMARY KEY, shop text);
            INSERT INTO shops VALUES ('a''; DROP TABLE shops; --', 1), ('other', 2);
            """,
            """
            tables:
              shops: {unlink: "shop:${id}"}
              items:
                lookup: SELECT id AS shop_id FROM shops WHERE name = :shop
                unlink: ["shop:${shop_id}", "item:${shop_id}:${id}"]
            """,
            "--assume-fresh");
    rig.fill("shop:1", "shop:2", "item:1:1", "item:1:50");

    rig.sql("INSERT INTO items SELECT n, name FROM shops, " + Rig.series(1, 50) + " WHERE id = 1");
    rig.settle(daemon);

    assertThat(rig.present("shop:1", "shop:2", "item:1:1", "item:1:50")).containsExactly("shop:2");
    assertThat(daemon.metric("unstale_lookups_total")).isBetween(1.0, 3.0);
  }

  @Test
  void aSlowFailingWritingOrOversizedLookupSweepsItsRuleAndDelaysNoOther() {
    boolean postgres = engine == Engine.POSTGRESQL;
    rig.sql(
        postgres
            ? "CREATE FUNCTION wipe() RETURNS int LANGUAGE plpgsql AS 'BEGIN DELETE FROM products; RETURN 1; END'"
            : "CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM products; RETURN 1; END");
    Daemon daemon =
        rig.start(
            Rig.PRODUCTS + "CREATE TABLE numbers AS SELECT n FROM " + Rig.series(1, 20_000),
            """
            repeat_after: 0s
            tables:
              products:
                - {name: slow, lookup: "SELECT a.n FROM numbers a, numbers b, numbers c WHERE a.n + b.n + c.n = :id - 99", unlink: "slow:${n}"}
                - {name: failing, lookup: "SELECT (SELECT n FROM numbers WHERE n > :id) AS n", unlink: "failing:${n}"}
                - {name: writing, lookup: "SELECT wipe() AS n FROM numbers WHERE n = :id", unlink: "writing:${n}"}
                - {name: large, lookup: "SELECT n FROM numbers WHERE n > :id", unlink: "large:${n}"}
                - {name: quick, lookup: "SELECT n + 1 AS n FROM numbers WHERE n = :id", unlink: "quick:${n}"}
            """,
            "--assume-fresh");
    rig.fill("slow:0", "failing:0", "writing:0", "large:0", "quick:8", "quick:0");

    rig.sql("UPDATE products SET category = 2 WHERE id = 7");
    rig.awaitGone("quick:8");
    assertThat(daemon.metric("unstale_lookups_total{result=\"failed\",rule=\"slow\"}"))
        .as("still running")
        .isZero();
    rig.awaitGone("slow:0", "failing:0", "writing:0", "large:0");

    assertThat(rig.present("quick:0")).hasSize(1);
    assertThat(rig.database.query("SELECT count(*) FROM products")).isEqualTo("2");
    assertThat(daemon.log())
        .contains("slow: its lookup took over 5 s", "large: its lookup returned over 10000 rows")
        .contains("failing: its lookup failed with SQLSTATE 21000");
  }
}
