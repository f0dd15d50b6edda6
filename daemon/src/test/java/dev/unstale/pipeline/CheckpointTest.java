package dev.unstale.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unstale.mapping.SqlType;
import dev.unstale.source.Identity;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckpointTest {
  /** As caches hold it. Every later release must still read this text. */
  private static final String FORMAT_1 =
      """
      {"format":1,"database":{"origin":"7/shop","address":"db:5432/shop","history":"00000001/5"},"cache":"cache:6379/0",\
      "fresh":["a"],"owed":["b"],"tables":{"t":{"facts":{"table":"9"},"columns":{"id":{"kind":"INTEGER","array":false}}}}}""";

  @Test
  void theStoredFormatIsStable() {
    Checkpoint checkpoint =
        new Checkpoint(
            1,
            new Identity("7/shop", "db:5432/shop", "00000001/5"),
            "cache:6379/0",
            Set.of("a"),
            Set.of("b"),
            Map.of(
                "t",
                new Checkpoint.TableMemory(
                    Map.of("table", "9"), Map.of("id", SqlType.of(SqlType.Kind.INTEGER)))));

    assertThat(Checkpoint.parse(FORMAT_1)).contains(checkpoint);
    assertThat(checkpoint.text()).isEqualTo(FORMAT_1);
  }

  @Test
  void aDamagedOneVouchesForNothingAndALaterOneIsRefused() {
    assertThat(Stream.of("", "{}", "[1]", FORMAT_1.substring(0, 50)).map(Checkpoint::parse))
        .allMatch(Optional::isEmpty);
    assertThatThrownBy(() -> Checkpoint.parse("{\"format\":2}"))
        .hasMessage(
            "the cache's checkpoint was written by a later release of Unstale; upgrade, or run `unstale teardown`");
  }
}
