package dev.unstale.cache;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The cache's answers to some commands. A failure of the cache shows in {@code completed}.
 *
 * @param acknowledged completes with the first answer to each key
 * @param completed completes when purges have ended and messages are published
 */
public record Receipt(CompletableFuture<?> acknowledged, CompletableFuture<Outcome> completed) {
  /**
   * What the commands came to.
   *
   * @param removed how many keys existed and were unlinked
   * @param wrongType how many keys were passed over because they hold another type
   * @param refused whether a full cache turned counters or stamps away, so that they are still owed
   */
  public record Outcome(long removed, long wrongType, boolean refused) {
    public static final Outcome NOTHING = new Outcome(0, 0, false);

    public Outcome plus(Outcome other) {
      return new Outcome(
          removed + other.removed, wrongType + other.wrongType, refused || other.refused);
    }

    static CompletableFuture<Outcome> sum(List<CompletableFuture<Outcome>> parts) {
      if (parts.size() == 1) {
        return parts.get(0);
      }
      return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
          .thenApply(
              done -> parts.stream().map(CompletableFuture::join).reduce(NOTHING, Outcome::plus));
    }
  }
}
