package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The main job: exact keys, no miss, and a clean start and stop. */
class StreamingIT {
  private static final String VERSIONED =
      """
      repeat_after: 200ms
      tables:
        products:
          unlink: "product:${id}:v${version}"
          incr: "gen:${category}"
      """;

  @AutoClose private final Rig rig = new Rig();

  @Test
  void eachOperationTouchesTheKeysOfItsOldAndNewRowAndNoOthers() {
    Daemon daemon = rig.start(Rig.PRODUCTS, VERSIONED);
    rig.fill(
        "product:7:v1",
        "product:7:v2",
        "product:8:v1",
        "product:9:v1",
        "product:7:v3",
        "product:10:v1");
    rig.redis().mset(Map.of("gen:1", "10", "gen:3", "30"));

    rig.sql("BEGIN; INSERT INTO products VALUES (10, 1, 3); ROLLBACK");
    rig.sql("UPDATE products SET version = 2, category = 2 WHERE id = 7");
    rig.sql("INSERT INTO products VALUES (9, 1, NULL); DELETE FROM products WHERE id = 8");
    rig.settle(daemon);

    assertThat(rig.redis().keys("product:*"))
        .containsExactlyInAnyOrder("product:7:v3", "product:10:v1");
    assertThat(rig.number("gen:1")).isBetween(11L, 20L);
    assertThat(rig.number("gen:2"))
        .as("seeded from the clock")
        .isGreaterThan(1_700_000_000_000_000L);
    assertThat(rig.number("gen:3")).isEqualTo(30);
    assertThat(daemon.metric("unstale_invalidation_lag_seconds_count")).isEqualTo(2);
    assertThat(daemon.metric("unstale_changes_total{table=\"public.products\"}")).isEqualTo(3);
    assertThat(daemon.log() + daemon.get("/metrics").body()).doesNotContain("product:", "gen:");
    assertThat(rig.redis().info("commandstats")).doesNotContain("cmdstat_flush");
  }

  @Test
  void changesMadeWhileItWasKilledOrStoppedAreCaughtUpWithoutASweep() {
    Daemon daemon = rig.start(Rig.PRODUCTS, VERSIONED);
    rig.fill("product:7:v1", "product:8:v1", "product:9:v1");

    daemon.kill();
    rig.sql("UPDATE products SET version = 2 WHERE id = 7");
    daemon.start();
    rig.awaitGone("product:7:v1");
    rig.stop(daemon);
    rig.sql("INSERT INTO products VALUES (9, 1, 1)");
    rig.settle(daemon.start());

    assertThat(rig.redis().keys("product:*")).containsExactly("product:8:v1");
  }

  @Test
  void aHugeTransactionPassesThroughASmallHeapAndItsHotCounterIsShared() {
    rig.sql(Rig.PRODUCTS);
    Daemon daemon = rig.daemon(VERSIONED).env("JAVA_OPTS", "-Xmx80m").setup().start();
    rig.fill("product:10:v1", "product:1000009:v1");
    rig.redis().set("gen:5", "100");

    rig.sql("INSERT INTO products SELECT n, 1, 5 FROM generate_series(10, 1000009) n");

    rig.awaitGone("product:10:v1", "product:1000009:v1");
    rig.settle(daemon);
    assertThat(rig.number("gen:5")).isBetween(101L, 5000L);
    assertThat(daemon.metric("unstale_sweeps_total")).as("only the first start's").isEqualTo(1);
  }

  @Test
  void oddNamesTypesAndLargeUntouchedValuesMakeTheirKeys() {
    Daemon daemon =
        rig.start(
            """
            CREATE EXTENSION citext;
            CREATE SCHEMA "My Shop";
            CREATE TYPE size AS ENUM ('small', 'extra large');
            CREATE DOMAIN price AS numeric(8, 2);
            CREATE TABLE "My Shop"."Item's" ("Id" uuid, id char(5), size size, price price, mail citext, raw bytea,
                                             tags int[], ok boolean, day date, body text, n int);
            ALTER TABLE "My Shop"."Item's" ALTER body SET STORAGE EXTERNAL;
            INSERT INTO "My Shop"."Item's" VALUES ('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 'ab', 'extra large', 19.9,
                                                   'Zoë@x.org', '\\x00ff', '{1,2}', true, '2026-01-02', repeat('x', 100000), 0);
            """,
            """
            repeat_after: 0s
            tables:
              My Shop.Item's:
                unlink:
                  - 'a:${"Id"}:${id}:${size}:${price}'
                  - "b:${mail}:${raw}:${unnest(tags)}:${ok}:${day}"
                  - "c:${left(body, 3)}:${n}"
            """);
    String[] keys = {
      "a:a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11:ab:extra large:19.90",
      "b:Zoë@x.org:00ff:2:true:2026-01-02",
      "c:xxx:0",
      "c:xxx:1"
    };
    rig.fill(keys);

    rig.sql("UPDATE \"My Shop\".\"Item's\" SET n = 1");

    rig.awaitGone(keys);
    rig.settle(daemon);
    assertThat(daemon.metric("unstale_sweeps_total")).as("only the first start's").isEqualTo(1);
  }

  @Test
  void aRowThatCannotBeEvaluatedSweepsItsRuleAndItsOtherKeysStillGo() {
    Daemon daemon =
        rig.start(
            Rig.PRODUCTS,
            """
            repeat_after: 0s
            tables:
              products:
                - unlink: "share:${100 / version}"
                - unlink: "product:${id}"
            """);
    rig.fill("share:55", "product:7", "product:8");

    rig.sql("UPDATE products SET version = 0 WHERE id = 7");

    rig.awaitGone("product:7", "share:55");
    rig.settle(daemon);
    assertThat(rig.present("product:8")).hasSize(1);
  }

  @Test
  void assumeFreshSkipsTheFirstSweepButNoLaterOne() {
    rig.fill("product:7");
    Daemon daemon = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE, "--assume-fresh");
    rig.settle(daemon);
    assertThat(rig.present("product:7")).hasSize(1);

    rig.stop(daemon);
    rig.redis().del(rig.checkpointKey());
    daemon.start();

    assertThat(rig.present("product:7")).isEmpty();
  }
}
