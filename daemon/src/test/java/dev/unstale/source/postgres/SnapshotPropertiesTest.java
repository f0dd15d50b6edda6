package dev.unstale.source.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.source.Transaction;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class SnapshotPropertiesTest {
  /**
   * The ids lie on both sides of a multiple of 2^31, where their low 32 bits wrap or change sign.
   */
  @Property(seed = "1")
  void aSnapshotShowsWhatEndedBeforeItWhereverTheIdsWrap(
      @ForAll @LongRange(min = 1, max = 8) long halfEpoch,
      @ForAll @IntRange(min = -20, max = 20) int next,
      @ForAll @Size(max = 10) Set<@IntRange(min = 1, max = 30) Integer> runningAges,
      @ForAll @IntRange(min = -5, max = 30) int age) {
    long xmax = (halfEpoch << 31) + next;
    String running =
        runningAges.stream()
            .map(each -> Long.toString(xmax - each))
            .collect(Collectors.joining(","));
    Transaction logged = new Transaction((xmax - age) & 0xFFFF_FFFFL, new Lsn(0, 0), 0, false);

    boolean shown = PostgresWitness.snapshot((xmax - 30) + ":" + xmax + ":" + running).test(logged);

    assertThat(shown).isEqualTo(age > 0 && !runningAges.contains(age));
  }
}
