package dev.unstale.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import dev.unstale.mapping.Operation;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class HistoryProperties {
  private static final Action UNLINK = new Action(Action.Kind.UNLINK, Duration.ZERO, Duration.ZERO);

  /** The nth invalidation is of key n modulo {@code keys}, at position n. */
  @Property(tries = 8, seed = "7")
  void itFindsAKeysNewestInvalidationsAmongThoseThatItHolds(
      @ForAll @IntRange(min = 1, max = 2 * History.SIZE) int keys, @ForAll long seed) {
    Random random = new Random(seed);
    int count = 1 + random.nextInt(3 * History.SIZE);
    History history = new History(Clock.systemUTC());
    for (int n = 0; n < count; n++) {
      String position = Integer.toString(n);
      history.add(
          List.of(new Command(UNLINK, "k" + n % keys, null)),
          List.of(new Origin(null, Operation.UPDATE, () -> position)));
    }

    for (int key : List.of(0, (count - 1) % keys, random.nextInt(keys))) {
      assertThat(history.find("k" + key, 3))
          .map(entry -> Integer.valueOf(entry.origin().position().text()))
          .isEqualTo(
              IntStream.iterate(
                      count - 1, n -> n >= Math.max(0, count - History.SIZE + 1), n -> n - 1)
                  .filter(n -> n % keys == key)
                  .limit(3)
                  .boxed()
                  .toList());
    }
  }
}
