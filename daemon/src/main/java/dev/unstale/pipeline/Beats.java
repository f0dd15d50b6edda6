package dev.unstale.pipeline;

import dev.unstale.source.ChangeStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The heartbeats sent through the log, and how recent the last one to go all the way is: it has
 * come back, and the cache has acknowledged all that came before it. The main thread uses this.
 */
final class Beats {
  private final ChangeStream stream;
  private final Pipeline pipeline;
  private final Metrics metrics;
  private final Deque<Sent> unheard = new ArrayDeque<>();
  private final AtomicReference<Sent> through = new AtomicReference<>(new Sent(0, 0));

  /** {@code at} is by {@link System#nanoTime}, and before the heartbeat was written. */
  record Sent(long number, long at) {}

  Beats(ChangeStream stream, Pipeline pipeline, Metrics metrics) {
    this.stream = stream;
    this.pipeline = pipeline;
    this.metrics = metrics;
  }

  /** Returns the heartbeat's number. */
  long send() {
    long at = System.nanoTime();
    long number = stream.beat();
    unheard.add(new Sent(number, at));
    return number;
  }

  /** Catches up with the reader, and returns the number of the last heartbeat that came back. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failed send is reported through the passes.
  long listen() {
    long number = stream.lastHeard();
    Sent last = null;
    while (!unheard.isEmpty() && unheard.element().number() <= number) {
      last = unheard.remove();
    }
    if (last != null) {
      // It vouches for no commit whose lookup is still to run.
      Sent heard = new Sent(last.number(), Math.min(last.at(), pipeline.passes.lookedUpBefore()));
      pipeline
          .batcher
          .sendNow()
          .thenRun(
              () ->
                  metrics.freshAsOf(
                      through
                          .updateAndGet(known -> known.number() < heard.number() ? heard : known)
                          .at()));
    }
    return number;
  }

  /** Every commit older than this heartbeat has had its first pass. */
  Optional<Sent> lastThrough() {
    return Optional.ofNullable(through.get()).filter(sent -> sent.number() > 0);
  }
}
