package dev.unstale.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  private final Backoff backoff = new Backoff();

  @Test
  void aRecurringCauseDoublesThePauseUpToAMinuteAndQuietResetsIt() {
    List<Long> pauses = new ArrayList<>();
    long now = 0;
    for (int sweep = 0; sweep < 8; sweep++) {
      backoff.swept("rule", now, now);
      pauses.add((backoff.notBefore("rule") - now) / SECOND);
      now = backoff.notBefore("rule");
    }
    backoff.swept("rule", now + 11 * SECOND, now + 11 * SECOND);

    assertThat(pauses).containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 60L, 60L);
    assertThat(backoff.notBefore("rule")).isEqualTo(now + 12 * SECOND);
    assertThat(backoff.notBefore("other")).isNegative();
  }
}
