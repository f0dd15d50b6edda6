package dev.unstale.source.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

class ResumptionPropertiesTest {
  private static final Part PART = new Part("shop.public.t", "a-_1", 3);

  @Property(seed = "1")
  void nothingThatAShardLacksIsSkippedWithoutAGap(
      @ForAll @Size(min = 1, max = 3) List<@LongRange(max = 12) Long> shards,
      @ForAll @LongRange(max = 12) long committed,
      @ForAll @LongRange(max = 4) long begin,
      @ForAll @LongRange(min = 4, max = 10) long end) {
    Resumption resumption =
        Resumption.of(
            shards.stream()
                .map(offset -> Offsets.parse(at(0).text() + " " + at(offset).text()))
                .toList(),
            Map.of(PART.inKafka(), new OffsetAndMetadata(committed)),
            at(begin),
            at(end));

    long vouched = Collections.min(shards);
    boolean kept = vouched >= begin && vouched <= end;
    assertThat(resumption.gap().isEmpty()).isEqualTo(kept);
    assertThat(resumption.start().at(PART)).isBetween(begin, kept ? vouched : begin);
  }

  private static Offsets at(long offset) {
    return new Offsets(Map.of(PART, offset));
  }
}
