package dev.unstale.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.bench.Engine;
import dev.unstale.bench.Pipeline;
import dev.unstale.testkit.Checkout;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CampaignIT {
  private static final long SEED = 1;
  private static final int ROUNDS = 3;

  private final Path logs = Checkout.resolve("bench/target/faults");

  @Test
  void theDaemonLeavesNoKeyStale() {
    Tally tally =
        new Campaign(Pipeline.UNSTALE, Engine.POSTGRESQL, SEED)
            .play(so -> so.rounds == ROUNDS, logs);

    assertThat(tally.incidents).isEmpty();
    assertThat(tally.stale).as("stale keys, listed in %s", logs).isZero();
    assertThat(tally.changes).isGreaterThan(50_000);
    assertThat(tally.fills).isPositive();
    assertThat(tally.sweptRounds).isLessThan(ROUNDS);
  }

  @Test
  void theSameCheckerCatchesTheTunedBaseline() {
    Tally tally =
        new Campaign(Pipeline.TUNED, Engine.POSTGRESQL, SEED)
            .play(so -> so.stale > 0 || so.rounds == ROUNDS, logs);

    assertThat(tally.stale).isPositive();
  }
}
