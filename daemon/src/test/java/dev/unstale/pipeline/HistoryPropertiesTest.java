package dev.unstale.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import dev.unstale.mapping.Operation;
import dev.unstale.source.Received;
import dev.unstale.source.Spot;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class HistoryPropertiesTest {
  private static final Action UNLINK = new Action(Action.Kind.UNLINK, Duration.ZERO, Duration.ZERO);

  private static Spot spot(int n) {
    return new Received(0, "part-" + n / 3 % 5, n);
  }

  /** The nth invalidation is of key n modulo {@code keys}, at {@code spot(n)}. */
  @Property(tries = 8, seed = "7")
  void itFindsAKeysNewestInvalidationsAmongThoseThatItHolds(
      @ForAll @IntRange(min = 1, max = 2 * History.SIZE) int keys, @ForAll long seed) {
    Random random = new Random(seed);
    int count = 1 + random.nextInt(3 * History.SIZE);
    History history = new History(Clock.systemUTC());
    for (int n = 0; n < count; n++) {
      history.add(
          List.of(new Command(UNLINK, "k" + n % keys, null)),
          List.of(new Origin(null, Operation.UPDATE, spot(n))));
    }

    for (int key : List.of(0, (count - 1) % keys, random.nextInt(keys))) {
      assertThat(history.find("k" + key, 3))
          .map(History.Entry::place)
          .isEqualTo(
              IntStream.iterate(
                      count - 1, n -> n >= Math.max(0, count - History.SIZE + 1), n -> n - 1)
                  .filter(n -> n % keys == key)
                  .limit(3)
                  .mapToObj(n -> spot(n).text())
                  .toList());
    }
  }
}
