package dev.unstale.pipeline;

import dev.unstale.cache.Checkpoints;
import dev.unstale.source.ChangeStream;
import dev.unstale.source.Position;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes checkpoints to the cache, and confirms to the database what the cache has vouched for. */
final class Recorder {
  /**
   * The database keeps this much more log than the cache needs. A cache that fails over loses its
   * last moments, and is then mended by replaying them instead of by a sweep.
   */
  private static final long CONFIRM_AFTER = TimeUnit.SECONDS.toNanos(3);

  /** An unchanged checkpoint is written this often, to notice an eviction or a new server. */
  private static final long REWRITE_AFTER = TimeUnit.SECONDS.toNanos(1);

  private final Checkpoints store;
  private final long confirmAfter;
  private final ChangeStream stream;
  private final Consumer<Voucher.Written> written;
  private final Deque<Recorded> unconfirmed = new ArrayDeque<>();
  private @Nullable Recorded last;

  private record Recorded(Position position, Checkpoint checkpoint, String text, long at) {}

  Recorder(Admission admission, ChangeStream stream, Consumer<Voucher.Written> written) {
    this.store = admission.cache().checkpoints();
    // Kafka keeps its records whatever is committed.
    this.confirmAfter = admission.seat().isShared() ? 0 : CONFIRM_AFTER;
    this.stream = stream;
    this.written = written;
  }

  /** The position must have been read before the checkpoint's account of the sweeps. */
  void record(Position position, Checkpoint checkpoint, boolean mended) {
    long now = System.nanoTime();
    boolean sameState = last != null && last.checkpoint().equals(checkpoint);
    if (last == null
        || !sameState
        || !last.position().equals(position)
        || now - last.at() > REWRITE_AFTER) {
      String text = last != null && sameState ? last.text() : checkpoint.text();
      if (store.write(position.text(), text, mended)) {
        last = new Recorded(position, checkpoint, text, now);
        unconfirmed.add(last);
        written.accept(new Voucher.Written(position.text(), text, mended, store.servers()));
      }
    }
    while (!unconfirmed.isEmpty() && now - unconfirmed.element().at() >= confirmAfter) {
      stream.confirm(unconfirmed.remove().position());
    }
  }

  /** Whether the cache's checkpoint calls every rule fresh. */
  boolean isAllFresh() {
    return last != null && last.checkpoint().owed().isEmpty();
  }
}
