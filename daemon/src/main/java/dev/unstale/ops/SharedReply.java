package dev.unstale.ops;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A reply that costs something to make. It is reused for twenty times as long as it took, so that
 * any number of clients keep a twentieth of a core busy with it at most.
 */
final class SharedReply implements Supplier<Reply> {
  private static final int REUSE_FACTOR = 20;
  private static final long LONGEST_REUSE = TimeUnit.SECONDS.toNanos(1);

  private final Supplier<Reply> make;
  private @Nullable Reply last;
  private long until;

  SharedReply(Supplier<Reply> make) {
    this.make = make;
  }

  @Override
  public synchronized Reply get() {
    long start = System.nanoTime();
    if (last == null || start >= until) {
      last = make.get();
      long end = System.nanoTime();
      until = end + Math.min(LONGEST_REUSE, REUSE_FACTOR * (end - start));
    }
    return last;
  }
}
