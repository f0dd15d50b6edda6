package dev.unstale.cache;

/**
 * Which of a batch's passes some commands belong to.
 *
 * @param batch tells the members that this batch's purges took from those that other batches took
 * @param raiseCounters whether counters jump to the clock, because they may have lost bumps
 */
public record Pass(Stage stage, int batch, boolean raiseCounters) {
  public static final Pass SWEEP = new Pass(Stage.SWEEP, 0, true);

  /** What a purge does with the members that earlier passes took. */
  public enum Stage {
    /** Leaves them for the last pass. */
    EARLY,
    /** Unlinks and forgets those of its own batch. */
    LAST,
    /** Unlinks and forgets them all. */
    SWEEP
  }
}
