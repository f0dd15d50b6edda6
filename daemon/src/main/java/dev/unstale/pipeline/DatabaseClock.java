package dev.unstale.pipeline;

import java.time.Clock;
import java.time.Instant;

/** The time on the database's clock, which is the one that commits are stamped with. */
final class DatabaseClock {
  private final Clock clock;
  private volatile long skewMicros;

  DatabaseClock(Clock clock) {
    this.clock = clock;
  }

  void setSkew(long micros) {
    skewMicros = micros;
  }

  long nowMicros() {
    Instant now = clock.instant();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000 + skewMicros;
  }
}
