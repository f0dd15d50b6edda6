package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Wait;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AuditIT {
  private static final String SCHEMA =
      """
      CREATE TABLE items (id int PRIMARY KEY, name varchar(20), price decimal(8, 2));
      INSERT INTO items VALUES (1, 'a', 1), (2, 'a', 1), (3, 'a', 1), (4, 'a', 1);
      """;
  private static final String MAPPINGS =
      """
      repeat_after: %s
      prefix: "app:"
      tables:
        items:
          name: items
          changed: [%s]
          unlink: "item:${id}"
          audit: { key: "item:${id}", fields: { name: name, price: price }, after: %s }
      """;

  private static double audits(Daemon daemon, String result) {
    return daemon.metric("unstale_audits_total{result=\"" + result + "\"");
  }

  @ParameterizedTest
  @EnumSource
  void itRemovesWhatAWrongMappingLeftAndKeepsWhatIsFresh(Engine engine) {
    try (Rig rig = new Rig(engine)) {
      Daemon daemon = rig.start(SCHEMA, MAPPINGS.formatted("100ms", "name", "100ms"));
      rig.redis().set("app:item:1", "{\"name\":\"a\",\"price\":1}");
      rig.redis().set("app:item:2", "{\"name\":\"a\",\"price\":2.5}");
      rig.redis().set("app:item:3", "<p>a</p>");

      rig.sql("UPDATE items SET price = 2.5");

      Wait.until(Rig.PATIENCE, () -> daemon.metric("unstale_audits_total") == 3, daemon::log);
      assertThat(rig.present("app:item:1", "app:item:2", "app:item:3"))
          .containsExactly("app:item:2", "app:item:3");
      assertThat(daemon.metric("unstale_audit_fresh_ratio{rule=\"items\"}")).isEqualTo(0.5);
      Rig.awaitLogged(
          daemon,
          "the audit of rule items removed a stale key: its field \"price\" differs from the row");
      assertThat(daemon.log()).doesNotContain("item:1");
    }
  }

  @Test
  void itCatchesAFillThatCameAfterTheLastPass() {
    try (Rig rig = new Rig()) {
      Daemon daemon = rig.start(SCHEMA, MAPPINGS.formatted("0s", "name, price", "1s"));
      // The planting is repeated in case it is slower than the audit.
      Wait.until(
          Rig.PATIENCE,
          () -> {
            rig.sql("UPDATE items SET price = price + 1 WHERE id = 1");
            assertThat(
                    daemon
                        .get("/await?timeout=20s&position=" + Engine.endOfLog(rig.database))
                        .status())
                .isEqualTo(200);
            rig.redis().set("app:item:1", "{\"name\":\"a\",\"price\":1}");
            rig.settle(daemon);
            rig.settle(daemon);
            return audits(daemon, "stale") > 0;
          },
          daemon::log);

      Wait.until(
          () -> daemon.verb("status").out().contains("warning: an audit has found stale keys"),
          "no warning");
    }
  }

  /**
   * With no wait, audits land between a commit and its passes, and rows flip back to old values.
   * Each commit leaves an old value in the cache, which is stale only until its first pass.
   */
  @Test
  void itRaisesNoFalseAlarmUnderConcurrentWrites() {
    try (Rig rig = new Rig()) {
      Daemon daemon =
          rig.start(
              SCHEMA + "INSERT INTO items SELECT n, 'a', 1 FROM generate_series(5, 90) n",
              MAPPINGS.formatted("100ms", "name, price", "0s"));
      long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(5);
      BooleanSupplier going =
          () ->
              System.nanoTime() < end
                  || (audits(daemon, "fresh") < 30
                      && System.nanoTime() < end + Rig.PATIENCE.toNanos());

      Stream.of(0, 1, 2)
          .map(
              lane ->
                  CompletableFuture.runAsync(
                      () -> flipAndFill(rig, lane, going), job -> new Thread(job).start()))
          .toList()
          .forEach(CompletableFuture::join);
      rig.settle(daemon);

      assertThat(audits(daemon, "fresh")).isGreaterThanOrEqualTo(30);
      assertThat(audits(daemon, "stale")).isZero();
    }
  }

  /** A lane has its own rows, so that no fill is later than a write and really stale. */
  private static void flipAndFill(Rig rig, int lane, BooleanSupplier going) {
    Random random = new Random(lane);
    while (going.getAsBoolean()) {
      for (int step = 0; step < 20; step++) {
        int id = 1 + lane + 3 * random.nextInt(30);
        if (random.nextInt(3) == 0) {
          rig.sql("UPDATE items SET price = 3 - price WHERE id = " + id);
        } else {
          rig.redis()
              .set(
                  "app:item:" + id,
                  rig.database.query("SELECT to_json(items) FROM items WHERE id = " + id));
        }
      }
    }
  }

  @Test
  void aKeyWhoseLastPassIsStillToComeIsNotCalledStale() {
    try (Rig rig = new Rig()) {
      Daemon daemon =
          rig.start(SCHEMA, MAPPINGS.formatted("4s", "name, price", "300ms"), "--assume-fresh");
      rig.fill("app:item:1");
      rig.sql("UPDATE items SET price = 2 WHERE id = 1");
      rig.awaitGone("app:item:1");

      rig.redis().set("app:item:1", "{\"name\":\"a\",\"price\":1}");

      rig.awaitGone("app:item:1");
      rig.settle(daemon);
      assertThat(audits(daemon, "stale")).isZero();
    }
  }
}
