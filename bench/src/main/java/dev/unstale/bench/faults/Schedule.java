package dev.unstale.bench.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Deals each round its faults, from shuffled decks, so that every kind comes up equally often. */
final class Schedule {
  private static final int FAULTS_PER_ROUND = 4;

  /** A sweep would also mend what the round's other faults broke, so most rounds must have none. */
  private static final int ROUNDS_PER_GAP = 3;

  private final Random random;
  private final List<Fault> gaps = new ArrayList<>();
  private final List<Fault> others = new ArrayList<>();

  /** A fault, when in the round it strikes, and how long it lasts. */
  record Blow(Fault fault, Duration start, Duration length) {
    @Override
    public String toString() {
      return "%s at %d ms (%d ms)".formatted(fault, start.toMillis(), length.toMillis());
    }
  }

  Schedule(Random random) {
    this.random = random;
  }

  List<Blow> deal(int round) {
    List<Blow> blows = new ArrayList<>();
    for (int i = 0; i < FAULTS_PER_ROUND; i++) {
      Fault fault = draw(i == 0 && round % ROUNDS_PER_GAP == 0);
      long start = random.nextLong(Plan.LENGTH.toMillis());
      // Now and then one outlasts the timeouts on the daemon's connections.
      long length = random.nextInt(10) == 0 ? 6500 : random.nextLong(100, 2500);
      blows.add(new Blow(fault, Duration.ofMillis(start), Duration.ofMillis(length)));
    }
    blows.sort(Comparator.comparing(Blow::start));
    return blows;
  }

  private Fault draw(boolean gap) {
    List<Fault> deck = gap ? gaps : others;
    if (deck.isEmpty()) {
      Arrays.stream(Fault.values()).filter(fault -> fault.leavesGap() == gap).forEach(deck::add);
      Collections.shuffle(deck, random);
    }
    return deck.remove(deck.size() - 1);
  }
}
