package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.unstale.e2e.BinlogValuesIT.Case;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * One row, with a column of every type, goes to an embedded daemon and through real connectors to
 * daemons on Kafka. Each column names a counter, so the cache shows every key that each one made.
 */
abstract class KafkaValuesCases {
  private static final String FULL_TIME = "to_char(@, 'YYYYMMDDHH24MISSUS')";

  private static final List<Case> POSTGRESQL =
      List.of(
          new Case("smallint", "-32768", "-32768"),
          new Case("integer", "2147483647", "2147483647"),
          new Case("bigint", "-9223372036854775808", "-9223372036854775808"),
          new Case("oid", "4294967295", "4294967295"),
          new Case("numeric(8, 2)", "-19.9", "-19.90"),
          new Case("numeric(30, 12)", "0.000000000001", "0.000000000001"),
          new Case("numeric(20)", "12345678901234567", "12345678901234567"),
          new Case("price", "0", "0.00"),
          new Case("real", "0.1", "0.1"),
          new Case("real", "1234567", "1.234567e+06"),
          new Case("float8", "1e23", "9.999999999999999e+22"),
          new Case("float8", "100", "100"),
          new Case("float8", "'NaN'", "NaN"),
          new Case("float8", "'-Infinity'", "-Infinity"),
          new Case("boolean", "false", "false"),
          new Case("text", "E'a\"b\\\\c\\n日本 🙂'", "a\"b\\c\n日本 🙂"),
          new Case("text", "''", ""),
          new Case("text DEFAULT 'x'", "NULL", "coalesce(@, 'none')", "none"),
          new Case("varchar(9)", "'1234'", "1234"),
          new Case("char(5)", "'ab'", "ab"),
          new Case("citext", "'Zoë@X.org'", "Zoë@X.org"),
          new Case("size", "'extra large'", "extra large"),
          new Case(
              "uuid",
              "'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'",
              "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
          new Case("bytea", "'\\x00fffb'", "00fffb"),
          new Case("date", "'2026-01-02'", "2026-01-02"),
          new Case("date", "'1500-03-01'", "1500-03-01"),
          new Case("date", "'infinity'", "infinity"),
          new Case("time", "'03:04:05.120009'", "03:04:05.120009"),
          new Case("time(2)", "'03:04:05.10'", "03:04:05.1"),
          new Case("time(0)", "'00:00:00'", "00:00:00"),
          new Case("timestamp", "'2026-01-02 03:04:05.120999'", FULL_TIME, "20260102030405120999"),
          new Case("timestamp(3)", "'1969-12-31 23:59:59.5'", "epoch_ms(@)", "-500"),
          new Case("timestamp(0)", "'1500-03-01 03:04:05'", FULL_TIME, "15000301030405000000"),
          new Case("timestamp", "'-infinity'", "@ < '2000-01-01'", "true"),
          new Case("timestamptz", "'2026-01-02 08:34:05.12+05:30'", "epoch_ms(@)", "1767323045120"),
          new Case("timestamptz", "'infinity'", "@ > '2000-01-01'", "true"),
          new Case("json", "'{\"a\":  [1, 2.50]}'", "@->>'a'", "[1, 2.50]"),
          new Case("jsonb", "'{\"sku\":\"K-1\"}'", "@->>'sku'", "K-1"),
          new Case("inet", "'10.0.0.1'", "10.0.0.1"),
          new Case("cidr", "'10.0.0.0/8'", "10.0.0.0/8"),
          new Case("macaddr", "'08-00-2B-01-02-03'", "08:00:2b:01:02:03"),
          new Case("int4range", "'[1,5]'", "[1,6)"),
          new Case("daterange", "'[2026-01-02,)'", "[2026-01-02,)"),
          new Case("tsvector", "'b a'", "'a' 'b'"),
          new Case("xml", "'<a> b</a>'", "<a> b</a>"),
          new Case("int[]", "'{NULL,7}'", "unnest(@)", "7"),
          new Case("text[]", "'{\"a, \\\"b\"}'", "unnest(@)", "a, \"b"),
          new Case("size[]", "'{small}'", "unnest(@)", "small"),
          new Case("boolean[]", "'{t}'", "unnest(@)", "true"),
          new Case("numeric(4, 2)[]", "'{1.5}'", "unnest(@)", "1.50"),
          new Case("date[]", "'{2026-01-02}'", "unnest(@)", "2026-01-02"),
          new Case(
              "timestamp[]", "'{2026-01-02 03:04:05.5}'", "epoch_ms(unnest(@))", "1767323045500"),
          new Case(
              "uuid[]",
              "'{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}'",
              "unnest(@)",
              "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));

  /** Debezium's default mode for decimals drops this one's last zero. */
  private static final Case UNSCALED = new Case("numeric", "1.50", "1.50");

  /** Debezium moves its last byte to the front, so the keys of both readings must go. */
  private static final String ROTATED = "6ccd780c-baba-1026-9564-5b8c65601100";

  private static final Map<String, Consumer<ObjectNode>> CONNECTORS =
      Map.of(
          "printed",
          settings -> {},
          "schemas",
          settings -> debeziumsDefaults(settings).put("value.converter.schemas.enable", "true"),
          "bare",
          settings -> debeziumsDefaults(settings).put("value.converter.schemas.enable", "false"));

  private static ObjectNode debeziumsDefaults(ObjectNode settings) {
    return settings.remove(
        List.of("decimal.handling.mode", "time.precision.mode", "skipped.operations"));
  }

  @Test
  void everyPostgresTypeGivesTheEmbeddedPathsKeyOrNamesTheSettingThatWould() {
    try (KafkaRig kafka = new KafkaRig()) {
      kafka.rig.sql(
          "CREATE EXTENSION citext; CREATE TYPE size AS ENUM ('small', 'extra large');"
              + " CREATE DOMAIN price AS numeric(8, 2)");
      List<Case> cases = Stream.concat(POSTGRESQL.stream(), Stream.of(UNSCALED)).toList();
      Map<String, Daemon> daemons = insertRow(kafka, cases, CONNECTORS.keySet());

      daemons.forEach(
          (path, daemon) -> {
            boolean exact = path.equals("embedded") || path.equals("printed");
            awaitKeys(kafka.rig, path, exact ? cases : POSTGRESQL, daemon);
            assertThat(daemon.log().lines().filter(line -> line.contains("swept for a value")))
                .hasSize(exact ? 0 : 1)
                .allMatch(
                    line -> line.endsWith("set decimal.handling.mode=string in the connector"));
          });
    }
  }

  @ParameterizedTest
  @EnumSource(
      value = Engine.class,
      names = {"MYSQL", "MARIADB"})
  void everyBinlogTypeGivesTheEmbeddedPathsKeyAndCascadesAndDdlAreFollowed(Engine engine) {
    try (KafkaRig kafka =
        new KafkaRig(
            new Rig(engine.start("default-time-zone=+05:30", "sql-mode="), Valkey.start()))) {
      Rig rig = kafka.rig;
      // Debezium makes a zero date NULL.
      List<Case> cases =
          Stream.concat(
                  BinlogValuesIT.CASES.stream().filter(each -> !each.text().equals("0000-00-00")),
                  engine == Engine.MARIADB
                      ? Stream.of(new Case("uuid", "'" + ROTATED + "'", ROTATED))
                      : Stream.of())
              .toList();
      String path = engine == Engine.MYSQL ? "printed" : "bare";
      Map<String, Daemon> daemons = insertRow(kafka, cases, Set.of(path));
      daemons.forEach((each, daemon) -> awaitKeys(rig, each, cases, daemon));

      rig.sql("INSERT INTO child VALUES (1)");
      rig.awaitAbove(path + "-child:1", 0);
      rig.settle(daemons.get("embedded"));
      long before = rig.number(path + "-child:1");
      rig.sql("DELETE FROM t");
      rig.awaitAbove(path + "-child:1", before + 1);

      // On its defaults the connector writes nothing at all for a TRUNCATE.
      rig.sql(
          engine == Engine.MYSQL
              ? "TRUNCATE child"
              : "ALTER TABLE child CONVERT TO CHARACTER SET latin1");
      Rig.awaitLogged(
          daemons.get(path),
          engine == Engine.MYSQL
              ? "child: its table was truncated"
              : "child: DDL changed its table's data");
    }
  }

  private static Map<String, Daemon> insertRow(
      KafkaRig kafka, List<Case> cases, Set<String> paths) {
    Rig rig = kafka.rig;
    rig.sql(
        "CREATE TABLE t (id int PRIMARY KEY, %s);"
                .formatted(
                    BinlogValuesIT.join(cases, ", ", (i, each) -> "c" + i + " " + each.type()))
            + "CREATE TABLE child (t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)");
    String rules =
        """
        prefix: %s-
        repeat_after: 0s
        tables:
          child: {incr: "child:${t}"}
          t:
        """
            + BinlogValuesIT.join(
                cases,
                "\n",
                (i, each) ->
                    "  - incr: \"c" + i + ":${" + each.expression().replace("@", "c" + i) + "}\"");
    Map<String, Daemon> daemons = new TreeMap<>();
    daemons.put("embedded", rig.daemon(rules.formatted("embedded")).setup().start());
    for (String path : paths) {
      String name = rig.name + path;
      Daemon daemon =
          kafka
              .daemonAt(KafkaRig.broker().url(name), rig.cache.url(), rules.formatted(path))
              .env("UNSTALE_NAME", name)
              .setup();
      kafka.connect(daemon, CONNECTORS.get(path));
      daemons.put(path, daemon.launch());
    }
    paths.forEach(path -> kafka.awaitMark(rig.name + path));
    rig.sql(
        "INSERT INTO t VALUES (1, "
            + BinlogValuesIT.join(cases, ", ", (i, each) -> each.value())
            + ")");
    return daemons;
  }

  private static void awaitKeys(Rig rig, String path, List<Case> cases, Daemon daemon) {
    Wait.until(Rig.PATIENCE, () -> !rig.redis().keys(path + "-c[0-9]*").isEmpty(), daemon::log);
    org.awaitility.Awaitility.await()
        .atMost(Rig.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(rig.redis().keys(path + "-c[0-9]*"))
                    .as(daemon::log)
                    .filteredOn(key -> !key.endsWith(":006ccd78-0cba-ba10-2695-645b8c656011"))
                    .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, cases.size())
                            .mapToObj(i -> path + "-c" + i + ":" + cases.get(i).text())
                            .toList()));
  }
}
