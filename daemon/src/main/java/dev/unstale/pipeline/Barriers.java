package dev.unstale.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Tells when the batches so far have each had a pass that came after readers could see them. The
 * last pass would prove that too, but only after {@code repeat_after}, so a barrier brings one
 * forward. It runs on the passes' thread.
 */
final class Barriers {
  private final List<Barrier> open = new ArrayList<>();
  private final Ledger ledger;
  private final Repeats repeats;

  private record Barrier(Set<Pending> batches, CompletableFuture<Void> passed) {}

  Barriers(Ledger ledger, Repeats repeats) {
    this.ledger = ledger;
    this.repeats = repeats;
  }

  void add(CompletableFuture<Void> passed) {
    open.add(
        new Barrier(
            ledger.unfinished().filter(batch -> batch.parent == null).collect(Collectors.toSet()),
            passed));
  }

  boolean areOpen() {
    return !open.isEmpty();
  }

  void check() {
    for (Barrier barrier : open) {
      List<Pending> before =
          ledger
              .unfinished()
              .filter(
                  batch -> barrier.batches().contains(batch.parent == null ? batch : batch.parent))
              .toList();
      before.stream().filter(batch -> batch.shownByAll && !batch.hurried).forEach(repeats::hurry);
      if (before.stream().allMatch(batch -> batch.hurried && batch.errands == 0)) {
        barrier.passed().complete(null);
      }
    }
    open.removeIf(barrier -> barrier.passed().isDone());
  }
}
