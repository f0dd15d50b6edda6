package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL, which PostgreSQL does not log. Each case has a table and a rule of its own. */
class SchemaChangesIT {
  private static final String PLAIN =
      "CREATE TYPE @_e AS ENUM ('a'); CREATE TABLE @ (id int PRIMARY KEY, n int, s varchar(9), e @_e); INSERT INTO @ VALUES (1, 1)";
  private static final String PARTED =
      """
      CREATE TABLE @ (id int PRIMARY KEY, n int DEFAULT 0) PARTITION BY RANGE (id);
      CREATE TABLE @_1 PARTITION OF @ FOR VALUES FROM (0) TO (10); INSERT INTO @ VALUES (1, 1);
      CREATE TABLE @_2 (LIKE @ INCLUDING ALL); INSERT INTO @_2 VALUES (11, 1)""";

  private record Case(String table, String schema, String change) {}

  private static final List<Case> SWEPT =
      List.of(
          new Case("truncated", PLAIN, "TRUNCATE @"),
          new Case("dropped", PLAIN, "DROP TABLE @"),
          new Case("renamed", PLAIN, "ALTER TABLE @ RENAME TO @_old"),
          new Case(
              "swapped",
              PLAIN,
              "CREATE TABLE @_new (LIKE @ INCLUDING ALL); ALTER TABLE @ RENAME TO @_old; ALTER TABLE @_new RENAME TO @"),
          new Case("rewritten", PLAIN, "ALTER TABLE @ ALTER n TYPE int USING n * 2"),
          new Case("column_replaced", PLAIN, "ALTER TABLE @ DROP n; ALTER TABLE @ ADD n int"),
          new Case("relabelled", PLAIN, "ALTER TYPE @_e RENAME VALUE 'a' TO 'b'"),
          new Case("unpublished", PLAIN, "ALTER PUBLICATION # DROP TABLE @"),
          new Case(
              "republished",
              PLAIN,
              "ALTER PUBLICATION # DROP TABLE @; UPDATE @ SET n = 2; ALTER PUBLICATION # ADD TABLE @"),
          new Case("part_truncated", PARTED, "TRUNCATE @_1"),
          new Case("part_dropped", PARTED, "DROP TABLE @_1"),
          new Case("detached", PARTED, "ALTER TABLE @ DETACH PARTITION @_1"),
          new Case(
              "attached",
              PARTED,
              "ALTER TABLE @ ATTACH PARTITION @_2 FOR VALUES FROM (10) TO (20)"),
          new Case(
              "reattached",
              PARTED,
              "ALTER TABLE @ DETACH PARTITION @_1; UPDATE @_1 SET n = 2; ALTER TABLE @ ATTACH PARTITION @_1 FOR VALUES FROM (0) TO (10)"));

  private static final List<Case> HARMLESS =
      List.of(
          new Case("vacuumed", PLAIN, "VACUUM FULL ANALYZE @"),
          new Case("clustered", PLAIN, "CLUSTER @ USING @_pkey"),
          new Case(
              "indexed",
              PLAIN,
              "CREATE INDEX ON @ (n); REINDEX TABLE @; COMMENT ON TABLE @ IS 'x'; GRANT SELECT ON @ TO PUBLIC"),
          new Case(
              "column_added",
              PLAIN,
              "ALTER TABLE @ ADD note text DEFAULT 'x', ADD token float DEFAULT random()"),
          new Case("column_dropped", PLAIN, "ALTER TABLE @ DROP s"),
          new Case(
              "widened",
              PLAIN,
              "ALTER TABLE @ ALTER s TYPE text, ALTER n SET NOT NULL, ALTER n SET DEFAULT 3"),
          new Case("label_added", PLAIN, "ALTER TYPE @_e ADD VALUE 'b'"),
          new Case(
              "part_created",
              PARTED,
              "CREATE TABLE @_3 PARTITION OF @ FOR VALUES FROM (20) TO (30); INSERT INTO @ VALUES (21, 1)"));

  @AutoClose private final Rig rig = new Rig();

  @ParameterizedTest(name = "while running: {0}")
  @ValueSource(booleans = {true, false})
  void ddlThatChangesDataSweepsItsRuleAndOtherDdlSweepsNothing(boolean running) {
    List<Case> cases = Stream.concat(SWEPT.stream(), HARMLESS.stream()).toList();
    Daemon daemon =
        rig.start(
            cases.stream()
                .map(each -> each.schema().replace("@", each.table()))
                .collect(Collectors.joining(";")),
            cases.stream()
                .map(each -> "  @: {unlink: '@:${id}'}\n".replace("@", each.table()))
                .collect(Collectors.joining("", "repeat_after: 0s\ntables:\n", "")));
    cases.forEach(each -> rig.fill(each.table() + ":5", each.table() + ":featured"));
    if (!running) {
      rig.stop(daemon);
    }

    cases.forEach(each -> rig.sql(each.change().replace("@", each.table()).replace("#", rig.name)));
    rig.settle(running ? daemon : daemon.start());

    assertThat(rig.redis().keys("*:5"))
        .containsExactlyInAnyOrderElementsOf(
            HARMLESS.stream().map(each -> each.table() + ":5").toList());
    assertThat(rig.redis().keys("*:featured")).hasSize(cases.size());
  }

  @Test
  void aSweepForDdlWaitsForSlowReadersHoweverLongTheTableWasQuiet() {
    Daemon daemon =
        rig.start(Rig.PRODUCTS, "repeat_after: 3s\ntables: {products: {unlink: 'product:${id}'}}");
    rig.fill("product:7");

    rig.sql("ALTER TABLE products ALTER version TYPE bigint");
    rig.awaitGone("product:7");
    rig.fill("product:7");

    rig.awaitGone("product:7");
    assertThat(daemon.log()).contains("its table was rewritten");
  }

  @Test
  void aBrokenRuleFallsBackToSweepsAndStopsNoOtherAtARestartEither() {
    Daemon daemon =
        rig.start(
            Rig.PRODUCTS,
            "repeat_after: 0s\ntables: {products: [{unlink: 'c:${category}'}, {unlink: 'product:${id}'}]}");
    rig.sql("ALTER TABLE products RENAME category TO shelf");
    Rig.awaitLogged(daemon, "falling back to sweeps: mappings.yaml:2:");
    rig.stop(daemon);
    daemon.start();
    rig.fill("c:9", "c:list", "product:7", "product:8");

    rig.sql("UPDATE products SET version = 2 WHERE id = 7");
    rig.settle(daemon);

    assertThat(rig.present("c:9", "c:list", "product:7", "product:8"))
        .containsExactly("c:list", "product:8");
    assertThat(daemon.metric("unstale_degraded_rules")).isEqualTo(1);
  }

  @Test
  void anOldValueThatWasNotLoggedIsNeverTakenForNull() {
    Daemon daemon =
        rig.start(Rig.PRODUCTS, "repeat_after: 0s\ntables: {products: {unlink: 'c:${category}'}}");

    for (String change :
        List.of(
            "UPDATE products SET category = 2 WHERE id = 7", "DELETE FROM products WHERE id = 8")) {
      rig.fill("c:1");
      // In one transaction, so that the catalog never shows it.
      rig.sql(
          "BEGIN; ALTER TABLE products REPLICA IDENTITY DEFAULT; "
              + change
              + "; ALTER TABLE products REPLICA IDENTITY FULL; COMMIT");
      rig.awaitGone("c:1");
      rig.settle(daemon);
    }
  }

  @Test
  void laterPartitionsStayWritableAndTheirChangesAreNotMissed() {
    Daemon daemon =
        rig.start(
            """
            CREATE TABLE keyed (id int PRIMARY KEY, owner int) PARTITION BY RANGE (id);
            CREATE TABLE keyless (id int, owner int) PARTITION BY RANGE (id);
            CREATE TABLE keyless_0 (owner int, id int);
            ALTER TABLE keyless ATTACH PARTITION keyless_0 FOR VALUES FROM (0) TO (10);
            """,
            "repeat_after: 0s\ntables: {keyed: {unlink: 'keyed:${owner}'}, keyless: {unlink: 'keyless:${owner}'}}");
    rig.fill("keyless:4", "keyless:3");
    rig.sql("INSERT INTO keyless VALUES (3, 4)");
    rig.settle(daemon);
    assertThat(rig.present("keyless:4", "keyless:3"))
        .as("columns are matched by name")
        .containsExactly("keyless:3");

    for (String table : List.of("keyed", "keyless")) {
      rig.sql(
          "CREATE TABLE @_1 PARTITION OF @ FOR VALUES FROM (10) TO (20); INSERT INTO @ VALUES (11, 1)"
              .replace("@", table));
      rig.awaitGone(table + ":1");
      rig.fill(table + ":1");
      rig.sql("UPDATE " + table + " SET owner = 2 WHERE id = 11");
      rig.awaitGone(table + ":1");
    }
    Rig.awaitLogged(daemon, "ALTER TABLE public.keyless_1 REPLICA IDENTITY FULL");
    daemon.setup();
    Rig.awaitLogged(daemon, "every rule is served exactly again");
  }

  @Test
  void generatedColumnsWorkOrAreRefusedAndTheTableStaysWritable() {
    rig.sql(
        "CREATE TABLE t (id int PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) STORED); INSERT INTO t VALUES (1, 1)");
    Daemon daemon = rig.daemon("tables: {t: {unlink: 't:${twice}'}}", "--assume-fresh");
    if (rig.postgres().version() < 18) {
      Daemon.Result refused = daemon.verb("setup", "--apply");
      assertThat(refused.exitCode()).isEqualTo(78);
      assertThat(refused.err()).contains("does not log the generated column \"twice\"");
      daemon.mappings("tables: {t: {unlink: 't:${n * 2}'}}");
    }
    daemon.setup().start();
    rig.fill("t:2", "t:10");

    rig.sql("UPDATE t SET n = 5");

    rig.awaitGone("t:2", "t:10");
    if (rig.postgres().version() >= 18) {
      rig.sql(
          "CREATE TABLE v (id int PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) VIRTUAL); INSERT INTO v VALUES (1, 1)");
      daemon.mappings("tables: {v: {unlink: 'v:${n}'}}");
      assertThat(daemon.verb("setup", "--apply").err()).contains("rules out REPLICA IDENTITY FULL");
      rig.sql("UPDATE v SET n = 2");
    }
  }
}
