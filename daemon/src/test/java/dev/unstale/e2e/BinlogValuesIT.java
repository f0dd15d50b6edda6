package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Valkey;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each column type gives the key that an application would write, from the log and from a lookup.
 */
class BinlogValuesIT {
  record Case(String type, String value, String expression, String text) {
    Case(String type, String value, String text) {
      this(type, value, "@", text);
    }
  }

  static final List<Case> CASES =
      List.of(
          new Case("tinyint", "-128", "-128"),
          new Case("tinyint unsigned", "255", "255"),
          new Case("smallint unsigned", "65535", "65535"),
          new Case("mediumint", "-8388608", "-8388608"),
          new Case("int unsigned", "4294967295", "4294967295"),
          new Case("int(5) zerofill", "42", "42"),
          new Case("bigint", "-9223372036854775808", "-9223372036854775808"),
          new Case("bigint unsigned", "18446744073709551615", "18446744073709551615"),
          new Case("tinyint(1)", "1", "true"),
          new Case("tinyint(1)", "2", "@::int", "2"),
          new Case("bit(1)", "0", "false"),
          new Case("bit(12)", "2049", "2049"),
          new Case("year", "2026", "2026"),
          new Case("decimal(10, 2)", "-19.9", "-19.90"),
          new Case(
              "decimal(30, 12)",
              "123456789012345678.000000000001",
              "123456789012345678.000000000001"),
          new Case("float", "1.5", "1.5"),
          new Case("double", "100", "100"),
          new Case(
              "enum('small', 'it''s größer') CHARACTER SET latin1",
              "'it''s größer'",
              "it's größer"),
          new Case("set('a', 'b', 'c')", "'c,a'", "a,c"),
          new Case("char(5)", "'ab '", "ab"),
          new Case("char(100)", "'wide'", "wide"),
          new Case("varchar(20) CHARACTER SET latin1", "'Zoë €'", "Zoë €"),
          new Case("varchar(300)", "'日本 🙂'", "日本 🙂"),
          new Case("mediumtext", "repeat('x', 70000)", "left(@, 3)", "xxx"),
          new Case("varbinary(9)", "x'00ff'", "00ff"),
          new Case(
              "binary(16)",
              "x'a0eebc999c0b4ef8bb6d6bb9bd380000'",
              "a0eebc999c0b4ef8bb6d6bb9bd380000"),
          new Case(
              "binary(16)",
              "x'a0eebc999c0b4ef8bb6d6bb9bd380000'",
              "@::uuid",
              "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380000"),
          new Case("date", "'2026-01-02'", "2026-01-02"),
          new Case("date", "'0000-00-00'", "0000-00-00"),
          new Case("time(3)", "'-01:02:03.5'", "-01:02:03.5"),
          new Case("datetime", "'1969-12-31 23:59:59'", "epoch(@)", "-1"),
          new Case(
              "datetime(6)",
              "'2026-01-02 03:04:05.120999'",
              "to_char(@, 'YYYYMMDDHH24MISSUS')",
              "20260102030405120999"),
          new Case("datetime", "'0000-00-00 00:00:00'", "coalesce(epoch(@), -7)", "-7"),
          new Case("timestamp(3) NULL", "'2026-01-02 08:34:05.12'", "epoch_ms(@)", "1767323045120"),
          new Case("json", "'{\"sku\": \"K-1\", \"n\": [1, 2.5]}'", "@->>'sku'", "K-1"),
          new Case("json", "'[\"red\"]'", "unnest(@)", "red"));

  private static final List<Case> MARIADB_CASES =
      Stream.of(
              "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
              "6ccd780c-baba-1026-9564-5b8c65600000",
              "0192d3a4-5b6c-7def-8123-456789abcdef")
          .map(uuid -> new Case("uuid", "'" + uuid + "'", uuid))
          .toList();

  @ParameterizedTest
  @CsvSource({"MYSQL, FULL", "MARIADB, FULL", "MARIADB, NO_LOG"})
  void everyTypeMakesItsKeyInAnyServerZone(Engine engine, String metadata) {
    List<Case> cases =
        Stream.concat(
                CASES.stream(), engine == Engine.MARIADB ? MARIADB_CASES.stream() : Stream.of())
            .toList();
    try (Rig rig = new Rig(engine.start("default-time-zone=+05:30", "sql-mode="), Valkey.start())) {
      String keys =
          join(
              cases,
              ", ",
              (i, each) -> "\"#" + i + ":${" + each.expression().replace("@", "c" + i) + "}\"");
      String sameRow =
          join(
              cases,
              " AND ",
              (i, each) ->
                  each.type().matches("json|datetime") || each.expression().endsWith("::int")
                      ? "true"
                      : "c" + i + " = :c" + i);
      Daemon daemon =
          rig.start(
              "CREATE TABLE t (id int PRIMARY KEY, shape point, "
                  + join(cases, ", ", (i, each) -> "c" + i + " " + each.type())
                  + ")",
              """
              repeat_after: 0s
              tables:
                t:
                  - {unlink: [%s]}
                  - {unlink: [%s], lookup: "SELECT * FROM t WHERE %s"}
              """
                  .formatted(keys.replace("#", "log"), keys.replace("#", "found"), sameRow),
              "--assume-fresh");
      rig.sql("SET GLOBAL binlog_row_metadata = '" + metadata + "'");
      IntStream.range(0, cases.size())
          .forEach(
              i ->
                  rig.fill(
                      "log" + i + ":" + cases.get(i).text(),
                      "found" + i + ":" + cases.get(i).text()));

      rig.sql(
          "INSERT INTO t VALUES (1, point(1, 2), "
              + join(cases, ", ", (i, each) -> each.value())
              + ")");
      rig.settle(daemon);

      assertThat(rig.redis().keys("[lf]o*")).isEmpty();
      assertThat(daemon.log()).doesNotContain("sweep is owed");
    }
  }

  static String join(List<Case> cases, String between, BiFunction<Integer, Case, String> text) {
    return IntStream.range(0, cases.size())
        .mapToObj(i -> text.apply(i, cases.get(i)))
        .collect(Collectors.joining(between));
  }
}
