package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;

class EnvelopeProperties {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Envelope envelope = new Envelope();

  @Property(seed = "1", tries = 500)
  void itFindsWhatAFullParserFinds(
      @ForAll @Size(min = 1, max = 5)
          Map<
                  @Chars({'a', '"', '\\', 'é'}) String,
                  @Chars({'"', '\\', '{', ']', ',', '\n', '日', ' '}) String>
              row,
      @ForAll boolean withSchema,
      @ForAll boolean indented)
      throws IOException {
    ObjectNode payload = JSON.createObjectNode().putNull("before");
    ObjectNode after = payload.putObject("after");
    row.forEach(after::put);
    after.putArray("nested").add(JSON.valueToTree(row)).add(-1.5);
    payload.putObject("source").put("table", "t").put("txId", 7).put("ts_ms", 2).put("ts_us", 2001);
    payload.put("op", "c");
    ObjectNode record = withSchema ? JSON.createObjectNode() : payload;
    if (withSchema) {
      record.set("schema", JSON.valueToTree(row));
      record.set("payload", payload);
    }

    read(indented ? record.toPrettyString() : record.toString());

    ObjectNode found = JSON.createObjectNode();
    for (int i = 0; i < envelope.after.size(); i++) {
      int from = envelope.after.from(i);
      found.set(
          envelope.string(envelope.names(), i),
          JSON.readTree(envelope.bytes, from, envelope.after.to(i) - from));
    }
    assertThat(found).isEqualTo(after);
    assertThat(List.of(envelope.transactionId, envelope.committedAtMicros))
        .containsExactly(7L, 2001L);
    assertThat(envelope.source("table")).isEqualTo("t");
    assertThat(envelope.schema.length > 0).isEqualTo(withSchema);
  }

  /** The bytes after a record are the next record's, and would make a good ending. */
  @Property(seed = "1")
  void aRecordThatIsCutShortIsNeverRead(
      @ForAll @net.jqwik.api.constraints.IntRange(min = 1, max = 58) int cut) {
    byte[] whole =
        "{\"before\":null,\"after\":{\"id\":12,\"a\":[\"x\"]},\"op\":\"c\",\"n\":1}"
            .getBytes(UTF_8);

    assertThatThrownBy(() -> envelope.read(ByteBuffer.wrap(whole, 0, whole.length - cut)))
        .isInstanceOfAny(IllegalArgumentException.class, IndexOutOfBoundsException.class);
  }

  private void read(String record) {
    byte[] bytes = ("junk" + record + "junk").getBytes(UTF_8);
    envelope.read(ByteBuffer.wrap(bytes, 4, bytes.length - 8).slice());
  }
}
