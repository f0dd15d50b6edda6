package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.source.CapturedColumn;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The connector's other modes. No text means that the value is unknown, so its rules are swept. */
class FieldTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          DECIMAL   | 2 | "B8Y="                 |                                                  | 19.90
          DECIMAL   | 2 | "1234"                 |                                                  | -26588.24
          DECIMAL   | 2 | 19.9                   |                                                  | 19.90
          DECIMAL   | 2 | 1.2345678901234567E16  |                                                  |
          DECIMAL   | 2 | 12345678901234567.01   | {"type":"bytes"}                                 | 12345678901234567.01
          DECIMAL   | 0 | "123"                  |                                                  | 123
          DECIMAL   | 0 | "1234"                 |                                                  |
          DECIMAL   | 0 | "1234"                 | {"type":"string"}                                | 1234
          DECIMAL   | 0 | "1234"                 | {"type":"bytes","parameters":{"scale":"0"}}      | -2658824
          DECIMAL   |   | "NAN"                  |                                                  | NaN
          DECIMAL   |   | 1.5                    |                                                  |
          TIMESTAMP | 6 | 1767323045120999       |                                                  | 2026-01-02 03:04:05.120999
          TIMESTAMP | 6 | 1767323045120          |                                                  |
          TIMESTAMP | 6 | 1767323045120999000    |                                                  |
          TIMESTAMP | 6 | 1767323045120999000    | {"name":"io.debezium.time.NanoTimestamp"}        | 2026-01-02 03:04:05.120999
          TIMESTAMP | 6 | 1767323045120          | {"name":"org.apache.kafka.connect.data.Timestamp"} |
          TIMESTAMP | 3 | 1767323045120          | {"name":"org.apache.kafka.connect.data.Timestamp"} | 2026-01-02 03:04:05.12
          TIMESTAMP | 3 | 1767323045120000       |                                                  |
          TIMESTAMP | 6 | "-0043-03-15T12:00:00Z" |                                                 | 0044-03-15 12:00:00 BC
          TIME      | 6 | 86400000000            |                                                  | 24:00:00
          TIME      | 6 | 11045120               |                                                  |
          TIME      | 3 | 11045120000            |                                                  |
          BYTES     |   | "AP_7"                 |                                                  | \\x00fffb
          BYTES     |   | "00ff"                 |                                                  |
          BYTES     |   | "00ff"                 | {"type":"bytes"}                                 | \\xd347df
          BYTES     |   | "X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==" |                              |
          JSONB     |   | "__debezium_unavailable_value" |                                          |
          INTEGER   |   | "seven"                |                                                  |
          INTEGER   |   | 1.5                    |                                                  |
          """)
  void aValueIsReadOnlyWhereItCanMeanOneThing(
      Kind kind, Integer scale, String json, String schema, String text) throws IOException {
    assertThat(read(SqlType.of(kind), scale, json, schema)).isEqualTo(text);
  }

  @Test
  void anArrayThatWasNotLoggedOrHadSeveralDimensionsIsUnknown() throws IOException {
    SqlType integers = new SqlType(Kind.INTEGER, true);
    String placeholder = Arrays.toString("__debezium_unavailable_value".getBytes(UTF_8));

    assertThat(read(integers, null, "[1,null]", null)).isEqualTo("{\"1\",NULL}");
    assertThat(read(integers, null, "[]", null)).isEqualTo("{}");
    assertThat(read(integers, null, placeholder, null)).isNull();
    assertThat(read(integers, null, "[null,null]", null)).isNull();
    assertThat(read(new SqlType(Kind.TEXT, true), null, "[\"__debezium_unavailable_value\"]", null))
        .isNull();
  }

  private static String read(SqlType type, Integer scale, String json, String schema)
      throws IOException {
    CapturedColumn column =
        new CapturedColumn(
            "c",
            type,
            CapturedColumn.Form.PLAIN,
            scale == null ? OptionalInt.empty() : OptionalInt.of(scale),
            true,
            null);
    byte[] bytes = json.getBytes(UTF_8);
    return new Field("t", column, new ObjectMapper().readTree(Objects.toString(schema, "")))
        .text(bytes, 0, bytes.length);
  }
}
