package dev.unstale.client;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks keys up for a caller who loads by itself, and may never come back with the value. */
final class Lookups<V> {
  /** Enough to seed a counter, lose the race for the lease, and share it. */
  private static final int LATE_LOOKS = 4;

  private final Protocol<V> protocol;
  private final Counts counts;
  private final Clock clock;

  Lookups(Protocol<V> protocol, Clock clock) {
    this.protocol = protocol;
    this.counts = protocol.counts();
    this.clock = clock;
  }

  Lookup<V> peek(Key key) {
    Reads.Found<V> found = protocol.reads().read(List.of(key)).get(0);
    boolean served =
        found.verdict() == Reads.Verdict.SERVE || found.verdict() == Reads.Verdict.SERVE_AND_RELOAD;
    return served ? hit(found) : bypass();
  }

  Lookup<V> lookUp(Key key, Duration limit) {
    try {
      Patience patience = new Patience(limit);
      for (int late = 0; late < LATE_LOOKS; late += patience.isOver() ? 1 : 0) {
        Reads.Found<V> found = protocol.reads().read(List.of(key)).get(0);
        Reading reading = found.reading();
        Optional<Lookup<V>> result =
            switch (found.verdict()) {
              case BYPASS -> Optional.of(bypass());
              case SERVE -> Optional.of(hit(found));
              case SERVE_AND_RELOAD ->
                  protocol
                      .claims()
                      .takeInPlace(key, reading)
                      .map(this::miss)
                      .or(() -> Optional.of(hit(found)));
              case LOAD ->
                  protocol.claims().take(Map.of(key, reading)).stream().findAny().map(this::miss);
              case SEED -> {
                protocol.seeds().counters(List.of(key));
                yield Optional.empty();
              }
              case WAIT -> {
                boolean abandoned =
                    patience.isOver()
                        || clock.millis() - requireNonNull(reading.entry()).began()
                            >= limit.toMillis();
                yield abandoned
                    ? protocol
                        .claims()
                        .share(key, reading)
                        .map(this::miss)
                        .or(() -> Optional.of(bypass()))
                    : Optional.empty();
              }
            };
        if (result.isPresent()) {
          return result.get();
        }
        patience.pause();
      }
    } catch (Unavailable e) {
      counts.failed();
    }
    return bypass();
  }

  private Lookup<V> hit(Reads.Found<V> found) {
    counts.hits.increment();
    return Lookup.hit(found.value());
  }

  private Lookup<V> miss(Claim claim) {
    counts.misses.increment();
    return new Lookup<>(
        false,
        null,
        value ->
            protocol
                .fills()
                .store(List.of(claim), value == null ? Map.of() : Map.of(claim.key(), value)));
  }

  private Lookup<V> bypass() {
    counts.bypasses.increment();
    return new Lookup<>(false, null, value -> {});
  }
}
