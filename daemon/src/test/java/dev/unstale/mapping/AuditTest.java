package dev.unstale.mapping;

import static dev.unstale.mapping.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
  private static final String COLUMNS = "id integer, name text, price numeric, live boolean";
  private static final Audit AUDIT =
      Fixtures.rule(
              COLUMNS,
              """
      when: live
      unlink: "p:${id}"
      audit: { key: "p:${id}", fields: { title: upper(name), price.amount: price } }
      """)
          .audit();

  private static Audit.Verdict judge(String json, Row... rows) {
    return AUDIT.judge(JsonValues.parse(json), List.of(rows));
  }

  @Test
  void itFindsTheRowByItsKeysColumnsAndReadsOnlyWhatItNeeds() {
    assertThat(
            AUDIT.query(Fixtures.table(COLUMNS + ", notes text"), name -> "<" + name + ">").sql())
        .isEqualTo("SELECT <id>, <name>, <price>, <live> FROM <public>.<t> WHERE <id> = ? LIMIT 2");
    assertThat(AUDIT.key(row("7"))).isEqualTo("p:7");
    assertThat(AUDIT.key(row())).isNull();
  }

  @Test
  void aFieldThatDiffersIsNamed() {
    Row row = row("7", "kettle", "9.90", "t");

    assertThat(judge("{\"title\":\"KETTLE\",\"price\":{\"amount\":9.9},\"other\":1}", row).result())
        .isEqualTo(Audit.Result.FRESH);
    assertThat(judge("{\"title\":\"KETTLE\",\"price\":{\"amount\":8}}", row))
        .isEqualTo(
            new Audit.Verdict(
                Audit.Result.STALE, "its field \"price.amount\" differs from the row"));
  }

  @Test
  void notFoundIsFreshOnlyWhileNoRowCounts() {
    assertThat(judge("null").result()).isEqualTo(Audit.Result.FRESH);
    assertThat(judge("null", row("7", "a", "1", "f")).result()).isEqualTo(Audit.Result.FRESH);
    assertThat(judge("null", row("7", "a", "1", "t")).result()).isEqualTo(Audit.Result.STALE);
    assertThat(judge("{\"title\":\"A\"}").result()).isEqualTo(Audit.Result.STALE);
  }

  @Test
  void whatCannotBeComparedIsSkipped() {
    Row row = row("7", "a", "1", "t");

    assertThat(
            List.of(
                judge("<html>", row),
                judge("{\"data\":1}", row),
                judge("{\"title\":\"A\"}", row, row)))
        .allMatch(verdict -> verdict.result() == Audit.Result.SKIPPED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "NULL",
      textBlock =
          """
      9.9                 | 9.90             | true
      "9.9"               | 9.90             | true
      1e2                 | 100              | true
      0.10000000149011612 | 0.1              | true
      9007199254740993    | 9007199254740992 | false
      1                   | true             | true
      false               | true             | false
      "Ada"               | ada              | false
      "1 b"               | 1 a              | false
      ""                  | NULL             | false
      null                | NULL             | true
      null                | a                | false
      {"b":1,"a":[2.0]}   | {"a": [2], "b": 1} | true
      {"a":[2,3]}         | {"a": [3, 2]}    | false
      "a"                 | "a"              | true
      """)
  void aValueAgreesHoweverItIsWritten(String cached, String column, boolean agrees) {
    assertThat(JsonValues.agree(JsonValues.parse(cached), column)).isEqualTo(agrees);
  }

  @Test
  void addingOneCostsNoSweep() {
    assertThat(Fixtures.spec("{ unlink: k, audit: { key: k, fields: { a: a } } }").fingerprint())
        .isEqualTo(Fixtures.spec("{ unlink: k }").fingerprint());
  }
}
