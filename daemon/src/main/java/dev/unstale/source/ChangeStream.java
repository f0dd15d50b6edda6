package dev.unstale.source;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Committed changes on their way to a listener. One thread, not the reader, controls it. */
public interface ChangeStream extends AutoCloseable {
  /** Where the stream began. */
  Position start();

  /**
   * Checks that the stream is alive, and writes a heartbeat to the log. Call it every second.
   *
   * @return the heartbeat's number
   * @throws SourceException if the stream must be opened anew
   */
  long beat();

  /**
   * Whether, as of the last beat, the database keeps log that only closing the stream will free.
   */
  default boolean needsReopening() {
    return false;
  }

  /** The number of the last heartbeat that came back. Every earlier commit has been delivered. */
  long lastHeard();

  /**
   * Where a connector relays the log, heartbeats do not pass through it. This is then the age of
   * the newest commit that it is known to have relayed, at a time on the database's clock.
   */
  default Duration relayedAgo(long nowMicros) {
    return Duration.ZERO;
  }

  /** Completes, exceptionally, as soon as the reader fails. */
  CompletableFuture<Void> failure();

  /** How far the database's clock is ahead of this machine's. */
  long clockSkewMicros();

  /** Lets the database discard its log up to here. */
  void confirm(Position position);

  @Override
  void close();
}
