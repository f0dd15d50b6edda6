package dev.unstale.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.source.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LedgerPropertiesTest {
  private record At(int index) implements Position {
    @Override
    public String text() {
      return Integer.toString(index);
    }
  }

  @Property(seed = "1", tries = 200)
  void thePositionIsTheLastBatchBeforeAnyUnpaidDebtOrUnfinishedLookup(
      @ForAll @IntRange(min = 1, max = 20) int count, @ForAll Random random) {
    Budget budget = new Budget(0);
    Ledger ledger = new Ledger(budget);
    List<Pending> debts = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      Batch batch = new Batch(null, 1);
      batch.endsAt(new At(index));
      Pending pending = new Pending(batch, index, 0, false, null);
      List<Pending> family =
          random.nextBoolean()
              ? List.of(pending)
              : List.of(pending, new Pending(new Batch(null, 1), index, 0, false, pending));
      for (Pending each : family) {
        budget.take(Pending.OWN_BYTES);
        ledger.add(each);
        debts.add(each);
      }
    }
    Collections.shuffle(debts, random);

    while (!debts.isEmpty()) {
      assertThat(budget.isSpent()).isTrue();
      ledger.pay(debts.remove(0));
      ledger.advance();
      int firstOwed = debts.stream().mapToInt(batch -> batch.number).min().orElse(count);
      assertThat(ledger.position()).isEqualTo(firstOwed == 0 ? null : new At(firstOwed - 1));
    }
    assertThat(budget.isSpent()).isFalse();
  }

  @Property(seed = "2", tries = 50)
  void finishedBatchesTakeNoRoomWhileAnEarlierOneWaits(
      @ForAll @IntRange(min = 1, max = 1000) int count) {
    Budget budget = new Budget(4 * Pending.OWN_BYTES);
    Ledger ledger = new Ledger(budget);
    for (int index = 0; index <= count; index++) {
      Batch batch = new Batch(null, 1);
      batch.endsAt(new At(index));
      Pending pending = new Pending(batch, index, 0, false, null);
      budget.take(Pending.OWN_BYTES);
      ledger.add(pending);
      if (index > 0) {
        ledger.finish(pending);
      }
      ledger.advance();
      assertThat(budget.isSpent()).isFalse();
    }
    assertThat(ledger.position()).isNull();

    ledger.pay(ledger.oldest());
    ledger.advance();
    assertThat(ledger.position()).isEqualTo(new At(count));
  }
}
