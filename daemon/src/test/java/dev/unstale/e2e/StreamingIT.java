package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The main job: exact keys, no miss, and a clean start and stop. */
@ParameterizedClass
@EnumSource(Engine.class)
class StreamingIT {
  private static final String VERSIONED =
      """
      repeat_after: 200ms
      tables:
        products:
          unlink: "product:${id}:v${version}"
          incr: "gen:${category}"
      """;

  private final Engine engine;
  @AutoClose private final Rig rig;

  StreamingIT(Engine engine) {
    this.engine = engine;
    this.rig = new Rig(engine);
  }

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
    assertThat(daemon.metric("unstale_invalidation_lag_seconds_count")).isGreaterThanOrEqualTo(2);
    assertThat(daemon.metric("unstale_invalidation_lag_seconds_sum")).isPositive();
    assertThat(
            daemon.metric(
                "unstale_changes_total{table=\""
                    + (engine == Engine.POSTGRESQL ? "public" : rig.database.database())
                    + ".products\"}"))
        .isEqualTo(3);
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

    rig.sql("INSERT INTO products SELECT n, 1, 5 FROM " + Rig.series(10, 1_000_009));

    rig.awaitGone("product:10:v1", "product:1000009:v1");
    rig.settle(daemon);
    assertThat(rig.number("gen:5")).isBetween(101L, 5000L);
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
