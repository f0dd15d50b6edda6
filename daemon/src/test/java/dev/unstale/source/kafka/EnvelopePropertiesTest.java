package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class EnvelopePropertiesTest {
  private static final int FROM = 3;
  private static final String FIRST = record(List.of("a", "b", "c"), 0, "t");

  /** Each kind of value, with text that looks like JSON's own punctuation. */
  private static String record(List<String> texts, int kinds, String table) {
    ObjectNode payload = JsonText.MAPPER.createObjectNode().putNull("before");
    ObjectNode after = payload.putObject("after");
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      switch ((kinds >> (2 * i)) & 3) {
        case 0 -> after.put("c" + i, text);
        case 1 -> after.put("c" + i, -1.5 * text.hashCode());
        case 2 -> after.putNull("c" + i);
        default -> after.putArray("c" + i).add(text).addObject().put(text, true);
      }
    }
    payload.putObject("source").put("table", table).put("txId", kinds);
    return payload.put("op", "c").toString();
  }

  @Property(seed = "1")
  void aStencilFindsWhatTheParserFindsInRecordsOfItsShapeAndMatchesNoOthers(
      @ForAll @Size(min = 2, max = 4)
          List<@Chars({'"', '\\', '}', ']', ',', '\n', '日', ' '}) String> texts,
      @ForAll @IntRange(max = 255) int kinds,
      @ForAll boolean sameTable)
      throws IOException {
    String record = record(texts, kinds, sameTable ? "t" : "u");
    byte[] bytes = inBuffer(record);
    Envelope parsed = new Envelope(bytes, FROM, end(record));
    int[] holes = parsed.holes();

    for (int i = 0; i < texts.size(); i++) {
      int hole = 2 * (parsed.hole("after") + i);
      assertThat(new String(bytes, holes[hole], holes[hole + 1] - holes[hole], UTF_8))
          .isEqualTo(
              JsonText.MAPPER.writeValueAsString(
                  JsonText.MAPPER.readTree(record).at("/after/c" + i)));
    }
    assertThat(stencil().match(bytes, FROM, end(record)))
        .isEqualTo(sameTable && texts.size() == 3 ? holes : null);
  }

  /** The bytes after a record are the next record's, and would make a good ending. */
  @Property(seed = "1")
  void aRecordThatIsCutShortIsNeverRead(@ForAll @IntRange(min = 1, max = 80) int cut)
      throws IOException {
    assertThat(stencil().match(inBuffer(FIRST), FROM, end(FIRST) - cut)).isNull();
    assertThatThrownBy(() -> new Envelope(inBuffer(FIRST), FROM, end(FIRST) - cut))
        .isInstanceOf(IOException.class);
  }

  private static Stencil stencil() throws IOException {
    byte[] bytes = inBuffer(FIRST);
    return new Stencil(bytes, FROM, end(FIRST), new Envelope(bytes, FROM, end(FIRST)).holes());
  }

  private static byte[] inBuffer(String record) {
    return ("}".repeat(FROM) + record).getBytes(UTF_8);
  }

  private static int end(String record) {
    return FROM + record.getBytes(UTF_8).length;
  }
}
