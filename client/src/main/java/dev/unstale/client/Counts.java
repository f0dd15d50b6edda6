package dev.unstale.client;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One family's meters. */
final class Counts {
  private static final Logger LOG = LoggerFactory.getLogger(Counts.class);

  final Counter inProcessHits;
  final Counter hits;
  final Counter misses;
  final Counter bypasses;
  final Counter invalidated;
  final Counter tooLarge;
  final Counter tooSlow;

  private final String family;
  private final Counter errors;
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  Counts(MeterRegistry registry, String family) {
    Function<String, Counter> reads =
        result -> registry.counter("unstale.client.reads", "family", family, "result", result);
    Function<String, Counter> refused =
        cause -> registry.counter("unstale.client.refused.fills", "family", family, "cause", cause);
    this.inProcessHits = reads.apply("in_process_hit");
    this.hits = reads.apply("hit");
    this.misses = reads.apply("miss");
    this.bypasses = reads.apply("bypass");
    this.invalidated = refused.apply("invalidated");
    this.tooLarge = refused.apply("too_large");
    this.tooSlow = refused.apply("too_slow");
    this.family = family;
    this.errors = registry.counter("unstale.client.errors", "family", family);
  }

  void failed() {
    errors.increment();
  }

  /** Also logs each kind of failure once. Its message is left out, as that may quote a value. */
  void failed(String what, Exception failure) {
    failed();
    String kind = what + " failed with " + failure.getClass().getName();
    if (logged.add(kind)) {
      LOG.warn("in the family {}, {}", family, kind);
    }
  }
}
