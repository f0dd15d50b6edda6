package dev.unstale.source;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The part of the database's log that is kept for the daemon of one name. */
public interface ChangeLog {
  /**
   * What the database says of it.
   *
   * @param exists whether the database keeps its log for this name, as it does after a first run
   * @param inUse whether a daemon is streaming it
   * @param retainedBytes how much log is kept for this name
   * @param backlogBytes how much of that is kept because it has not been confirmed
   */
  record State(boolean exists, boolean inUse, long retainedBytes, long backlogBytes) {
    /** Of a log that keeps nothing for its readers. */
    public State(boolean exists, boolean inUse) {
      this(exists, inUse, 0, 0);
    }
  }

  State state();

  /**
   * This daemon's place among those that share the log, which {@link #open} then streams. Nothing
   * while the log is being shared out.
   */
  default Optional<Seat> seat() {
    return Optional.of(Seat.ALONE);
  }

  /**
   * Tells whether the log has, by now, reached a position as an application would name it. The test
   * throws IllegalArgumentException, with a message for the user, if the position is malformed.
   */
  Predicate<String> reached();

  /** A stand-in for everything committed so far. */
  Transaction now();

  /**
   * Streams from the earliest of these positions. If the log does not reach back that far, the
   * listener is told of a gap. With no position, it streams from wherever the log is kept.
   */
  ChangeStream open(List<String> positions, ChangeListener listener);

  /** Streams from now on, beside any daemon and without moving its position. */
  ChangeStream tap(ChangeListener listener);

  /** Stops keeping the log, so that the next stream begins with a gap. */
  void letGo();

  /** The cache that the name is bound to, if that is on record. */
  Optional<String> boundCache();

  /** Binds the name to a cache, where the user may write that record. */
  void bindTo(String cache);

  /** The statement that frees the name for another cache. */
  String unbindStatement();

  /** Removes all that the database keeps for this name, and says what that was. */
  void teardown(Consumer<String> dropped);
}
