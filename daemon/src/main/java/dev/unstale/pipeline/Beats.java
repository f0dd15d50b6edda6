package dev.unstale.pipeline;

import dev.unstale.source.ChangeStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The heartbeats sent through the log, and how recent the last one to come back is. */
final class Beats {
  private final ChangeStream stream;
  private final Deque<Sent> unheard = new ArrayDeque<>();
  private @Nullable Sent heard;

  private record Sent(long number, long at) {}

  Beats(ChangeStream stream) {
    this.stream = stream;
  }

  /** Returns the heartbeat's number. */
  long send() {
    long at = System.nanoTime();
    long number = stream.beat();
    unheard.add(new Sent(number, at));
    return number;
  }

  /** Catches up with the reader, and returns the number of the last heartbeat that came back. */
  long listen() {
    long number = stream.lastHeard();
    while (!unheard.isEmpty() && unheard.element().number() <= number) {
      heard = unheard.remove();
    }
    return number;
  }

  /** Every commit older than this had been read at the last {@link #listen}. */
  Optional<Duration> age() {
    return Optional.ofNullable(heard).map(sent -> Duration.ofNanos(System.nanoTime() - sent.at()));
  }
}
