package dev.unstale.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EntryTest {
  @Test
  void anEntryReadsBackAsItWasWritten() throws IOException {
    Codec<byte[]> codec = Codec.json(byte[].class);
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      byte[] value = new byte[random.nextInt(30_000)];
      if (random.nextBoolean()) {
        random.nextBytes(value);
      }
      List<String> tags = random.ints(random.nextInt(4)).mapToObj(n -> "tag ü " + n).toList();
      long began = random.nextLong(1L << 50);

      Entry entry = Entry.parse(Entry.write("abc", began, began + 5, i, tags, codec.encode(value)));

      assertThat(
              List.of(
                  entry.id(), entry.began(), entry.freshUntil(), entry.loadMillis(), entry.tags()))
          .isEqualTo(List.of("abc", began, began + 5, (long) i, tags));
      assertThat(entry.value(codec, 50_000)).isEqualTo(value);
    }
  }

  @Test
  void theDocumentedFormatOpens() throws IOException {
    Entry entry =
        Entry.parse(
            "u1 V 9f2c 1767323045000 1767323645000 3 1\nstamp:category:1\n\"Kettle\""
                .getBytes(UTF_8));

    assertThat(entry.tags()).containsExactly("stamp:category:1");
    assertThat(entry.value(Codec.json(String.class), 100)).isEqualTo("Kettle");
  }

  @Test
  void fieldsThatALaterReleaseAddsAreIgnored() throws IOException {
    Entry entry = Entry.parse("u1 V 9f2c 1 2 3 1 more 7\nstamp\n42".getBytes(UTF_8));

    assertThat(entry.tags()).containsExactly("stamp");
    assertThat(entry.value(Codec.json(Integer.class), 100)).isEqualTo(42);
  }

  @Test
  void onlyWhatShrinksIsCompressedAndNothingExpandsPastTheLimit() throws IOException {
    byte[] noise = new byte[100_000];
    new Random(1).nextBytes(noise);
    byte[] zeros = Entry.write("a", 1, 2, 3, List.of(), new byte[100_000]);

    assertThat(Entry.write("a", 1, 2, 3, List.of(), noise)).startsWith("u1 V ".getBytes(UTF_8));
    assertThat(zeros).startsWith("u1 Z ".getBytes(UTF_8)).hasSizeLessThan(1000);
    assertThatThrownBy(() -> Entry.parse(zeros).value(Codec.json(String.class), 99_999))
        .hasMessage("the entry is over the size limit");
  }
}
