package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Valkey;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes that a binlog hides, or writes in another form. */
@ParameterizedClass
@EnumSource(
    value = Engine.class,
    names = {"MYSQL", "MARIADB"})
class BinlogChangesIT {
  private static final String BY_ID =
      "repeat_after: 0s\ntables: {products: {unlink: 'product:${id}'}}";

  private final Engine engine;

  BinlogChangesIT(Engine engine) {
    this.engine = engine;
  }

  @Test
  void cascadesAreFollowedExactlyWhereTheKeyIsKnownAndSweptWhereNot() {
    try (Rig rig = new Rig(engine)) {
      Daemon daemon =
          rig.start(
              """
              CREATE TABLE shops (id int PRIMARY KEY, name text);
              CREATE TABLE items (id int PRIMARY KEY, shop int, FOREIGN KEY (shop) REFERENCES shops (id) ON DELETE CASCADE ON UPDATE CASCADE);
              CREATE TABLE notes (id int PRIMARY KEY, item int, above int, FOREIGN KEY (item) REFERENCES items (id) ON DELETE SET NULL,
                                  FOREIGN KEY (above) REFERENCES notes (id) ON DELETE CASCADE);
              INSERT INTO shops VALUES (1, ''), (2, ''); INSERT INTO items VALUES (5, 1); INSERT INTO notes VALUES (9, 5, NULL);
              """,
              "repeat_after: 0s\ntables: {items: [{unlink: 'of:${shop}'}, {unlink: 'item:${id}', ops: delete}], notes: {unlink: 'notes:${item}'}}");
      assertThat(daemon.verb("validate").out())
          .contains(
              "a cascade from shops is followed exactly",
              "a cascade from shops is swept, because the rule reads more than shop");
      String[] keys = {"of:1", "of:2", "of:3", "item:5", "notes:5"};
      rig.fill(keys);

      rig.sql("UPDATE shops SET name = 'x'; UPDATE shops SET id = 3 WHERE id = 1");
      rig.settle(daemon);
      assertThat(rig.present(keys)).containsExactly("of:2", "item:5", "notes:5");

      rig.fill(keys);
      rig.sql("DELETE FROM shops WHERE id = 3");
      rig.settle(daemon);
      assertThat(rig.present(keys)).containsExactly("of:1", "of:2");
    }
  }

  @Test
  void aBacklogFromBeforeAChangeOfTypeIsSweptAndNotMisread() {
    try (Rig rig = new Rig(engine)) {
      String rules =
          "repeat_after: 0s\ntables: {t: {lookup: 'SELECT id AS other FROM t WHERE code = :code', unlink: 'other:${other}'}}";
      Daemon daemon =
          rig.start(
              "CREATE TABLE t (id int PRIMARY KEY, code varchar(9))", rules, "--assume-fresh");
      rig.stop(daemon);
      rig.fill("other:1");

      rig.sql("INSERT INTO t VALUES (1, '12'); ALTER TABLE t MODIFY code int");
      rig.settle(daemon.start());

      assertThat(rig.present("other:1")).isEmpty();
    }
  }

  @Test
  void anXaTransactionIsInvalidatedAtItsCommitAndNotIfItIsRolledBack() {
    try (Rig rig = new Rig(engine)) {
      Daemon daemon = rig.start(Rig.PRODUCTS, BY_ID, "--assume-fresh");
      Function<String, String> xa =
          id ->
              "XA START '@'; INSERT INTO products VALUES (#, 1, 1); XA END '@';"
                  .replace("@", rig.name + id)
                  .replace("#", id);
      rig.fill("product:1", "product:2", "product:3", "product:4");

      Stream.of("1", "2", "4")
          .forEach(id -> rig.sql(xa.apply(id) + "XA PREPARE '" + rig.name + id + "'"));
      rig.sql(xa.apply("3") + "XA COMMIT '" + rig.name + "3' ONE PHASE");
      rig.settle(daemon);
      assertThat(rig.redis().keys("product:*"))
          .containsExactlyInAnyOrder("product:1", "product:2", "product:4");
      rig.sql("XA COMMIT '" + rig.name + "1'; XA ROLLBACK '" + rig.name + "2'");
      rig.settle(daemon);
      assertThat(rig.redis().keys("product:*")).containsExactlyInAnyOrder("product:2", "product:4");

      daemon.kill();
      daemon.start();
      rig.sql("XA COMMIT '" + rig.name + "4'");
      rig.awaitGone("product:4");
    }
  }

  @Test
  void compressedPartialMinimalAndStatementWritesAreNeverMissed() {
    try (Rig rig = new Rig(engine.start(), Valkey.start())) {
      Daemon daemon =
          rig.start(
              "CREATE TABLE docs (id int PRIMARY KEY, doc json, n int); INSERT INTO docs VALUES (1, json_object('sku', 'a', 'pad', repeat('x', 5000)), 1), (2, '{}', 2)",
              "repeat_after: 0s\ntables: {docs: [{unlink: 'doc:${id}'}, {unlink: \"sku:${doc->>'sku'}\"}, {unlink: 'n:${n}'}]}");
      Consumer<String> write =
          sql -> {
            rig.fill("doc:1", "doc:2", "sku:a", "sku:b", "sku:c", "n:1", "n:2");
            rig.sql(sql);
            rig.settle(daemon);
          };

      rig.sql(
          engine == Engine.MYSQL
              ? "SET GLOBAL binlog_transaction_compression = ON"
              : "SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10");
      write.accept("UPDATE docs SET doc = json_set(doc, '$.sku', 'b') WHERE id = 1");
      assertThat(rig.redis().keys("[dsn]*")).containsExactlyInAnyOrder("doc:2", "sku:c", "n:2");

      if (engine == Engine.MYSQL) {
        write.accept(
            "SET binlog_row_value_options = PARTIAL_JSON; UPDATE docs SET doc = json_set(doc, '$.sku', 'c') WHERE id = 1");
        assertThat(rig.redis().keys("[dsn]*")).containsExactlyInAnyOrder("doc:2", "n:2");
      }

      rig.sql("SET GLOBAL binlog_checksum = NONE");
      write.accept("SET binlog_row_image = MINIMAL; UPDATE docs SET n = 7 WHERE id = 1");
      assertThat(rig.redis().keys("[dsn]*")).containsExactly("doc:2");

      write.accept("SET binlog_format = STATEMENT; UPDATE docs SET n = 8 WHERE id = 1");
      assertThat(rig.redis().keys("[dsn]*")).isEmpty();

      rig.sql("SET GLOBAL binlog_format = MIXED");
      Rig.awaitLogged(daemon, "binlog_format is MIXED but must be ROW");
    }
  }

  @Test
  void ddlThatChangesDataSweepsItsRuleAndOtherDdlSweepsNothing() {
    Map<String, String> swept = new LinkedHashMap<>();
    swept.put("truncated", "TRUNCATE @");
    swept.put("dropped", "DROP TABLE IF EXISTS absent, `@`");
    swept.put(
        "swapped",
        "CREATE TABLE _@_gho LIKE @; ALTER TABLE _@_gho ADD note text FIRST; RENAME TABLE @ TO _@_del, _@_gho TO @");
    swept.put("modified", "ALTER TABLE @ MODIFY n tinyint");
    swept.put("replaced", "ALTER TABLE @ DROP n, ADD n int");
    swept.put("part_truncated", "ALTER /* online */ TABLE @ TRUNCATE PARTITION p0");
    swept.put(
        "exchanged",
        "CREATE TABLE @_2 LIKE @; ALTER TABLE @_2 REMOVE PARTITIONING; ALTER TABLE @ EXCHANGE PARTITION p0 WITH TABLE @_2");
    Map<String, String> harmless = new LinkedHashMap<>();
    harmless.put("optimized", "OPTIMIZE TABLE @; ANALYZE TABLE @; ALTER TABLE @ ENGINE = InnoDB");
    harmless.put(
        "indexed", "CREATE INDEX i ON @ (n); ALTER TABLE @ DROP INDEX i, COMMENT 'drop it'");
    harmless.put(
        "column_added",
        "INSERT INTO @ VALUES (1, 1); ALTER TABLE @ ADD note text FIRST; INSERT INTO @ VALUES ('', 2, 2)");
    harmless.put(
        "copied",
        "CREATE TABLE @_copy AS SELECT * FROM @; DROP TABLE @_copy; CREATE TABLE IF NOT EXISTS @ (n int)");
    Map<String, String> all = new LinkedHashMap<>(swept);
    all.putAll(harmless);
    try (Rig rig = new Rig(engine)) {
      Daemon daemon =
          rig.start(
              all.keySet().stream()
                  .map(
                      table ->
                          "CREATE TABLE "
                              + table
                              + " (id int PRIMARY KEY, n int) PARTITION BY HASH (id) PARTITIONS 2")
                  .collect(Collectors.joining(";")),
              all.keySet().stream()
                  .map(table -> "  @: {unlink: '@:${id}'}\n".replace("@", table))
                  .collect(Collectors.joining("", "repeat_after: 0s\ntables:\n", "")));
      all.keySet().forEach(table -> rig.fill(table + ":5"));

      all.forEach((table, change) -> rig.sql(change.replace("@", table)));
      rig.settle(daemon);
      assertThat(rig.redis().keys("*:5"))
          .containsExactlyInAnyOrderElementsOf(
              harmless.keySet().stream().map(table -> table + ":5").toList());

      rig.fill("swapped:1", "swapped:2");
      rig.sql("INSERT INTO swapped VALUES ('', 1, 2)");
      rig.settle(daemon);
      assertThat(rig.present("swapped:1", "swapped:2")).containsExactly("swapped:2");
    }
  }
}
