package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Lookups that work, and lookups that cannot. */
class LookupsIT {
  @AutoClose private final Rig rig = new Rig();

  @Test
  void equalLookupsInABatchRunOnceAndValuesAreOnlyEverParameters() {
    Daemon daemon =
        rig.start(
            """
            CREATE TABLE shops (name text PRIMARY KEY, id serial);
            CREATE TABLE items (id int PRIMARY KEY, shop text);
            INSERT INTO shops VALUES ('a''; DROP TABLE shops; --'), ('other');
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

    rig.sql("INSERT INTO items SELECT n, name FROM generate_series(1, 50) n, shops WHERE id = 1");
    rig.settle(daemon);

    assertThat(rig.present("shop:1", "shop:2", "item:1:1", "item:1:50")).containsExactly("shop:2");
    assertThat(daemon.metric("unstale_lookups_total")).isBetween(1.0, 3.0);
  }

  @Test
  void aSlowFailingWritingOrOversizedLookupSweepsItsRuleAndDelaysNoOther() {
    Daemon daemon =
        rig.start(
            Rig.PRODUCTS + "CREATE SEQUENCE numbers",
            """
            repeat_after: 0s
            tables:
              products:
                - {name: slow, lookup: "SELECT 1 AS n FROM pg_sleep(:version * 30)", unlink: "slow:${n}"}
                - {name: failing, lookup: "SELECT (:id || 'secret')::int AS n", unlink: "failing:${n}"}
                - {name: writing, lookup: "SELECT nextval('numbers') + :id AS n", unlink: "writing:${n}"}
                - {name: large, lookup: "SELECT generate_series(:id, 20000) AS n", unlink: "large:${n}"}
                - {name: quick, lookup: "SELECT :id + 1 AS n", unlink: "quick:${n}"}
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
    assertThat(rig.database.query("SELECT is_called FROM numbers")).isEqualTo("f");
    assertThat(daemon.log())
        .contains("slow: its lookup took over 5 s", "large: its lookup returned over 10000 rows")
        .doesNotContain("secret");
  }
}
