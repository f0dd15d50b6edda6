package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BreakerTest {
  private final Breaker breaker = new Breaker();

  @Test
  void threeFailuresInARowOpenItAndOneSuccessClosesIt() {
    assertThat(List.of(failAgain(), failAgain(), failAgain())).containsExactly(false, false, true);

    breaker.succeeded();

    assertThat(breaker.allows()).isTrue();
    assertThat(failAgain()).isFalse();
  }

  @Test
  void callsThatOneHiccupFailsCountOnce() {
    long began = System.nanoTime() - 1;
    for (int i = 0; i < 100; i++) {
      assertThat(breaker.failed(began)).isFalse();
    }
  }

  private boolean failAgain() {
    return breaker.failed(System.nanoTime());
  }
}
