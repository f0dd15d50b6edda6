package dev.unstale.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockSkewTest {
  private final ClockSkew skew = new ClockSkew();

  @Test
  void theQuickestRoundTripDecides() {
    skew.add(0, 5_000_900, 1_000);
    skew.add(2_000, 5_002_050, 2_100);
    skew.add(3_000, 5_003_001, 9_000);

    assertThat(skew.micros()).isEqualTo(5_000_000);
  }

  @Test
  void aDifferenceWithinTheRoundTripIsNoSkew() {
    skew.add(0, 900, 1_000);

    assertThat(skew.micros()).isZero();
  }
}
