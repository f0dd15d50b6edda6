package dev.unstale.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Writes bytes a fixed time after they are given, with many under way at once. */
final class DelayLine implements AutoCloseable {
  private static final int WINDOW_BYTES = 1 << 20;

  private final ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
  private final Semaphore window = new Semaphore(WINDOW_BYTES);
  private final OutputStream out;
  private final Duration delay;

  DelayLine(OutputStream out, Duration delay) {
    this.out = out;
    this.delay = delay;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The other direction notices a broken socket.
  void send(byte[] buffer, int length) throws IOException {
    if (delay.isZero()) {
      out.write(buffer, 0, length);
      return;
    }
    byte[] bytes = Arrays.copyOf(buffer, length);
    window.acquireUninterruptibly(length);
    later.schedule(
        () -> {
          Cleanup.quietly(() -> out.write(bytes));
          window.release(length);
        },
        delay.toNanos(),
        TimeUnit.NANOSECONDS);
  }

  /** Waits for what is under way, and leaves the stream open. */
  @Override
  public void close() {
    window.acquireUninterruptibly(WINDOW_BYTES);
    later.shutdown();
  }
}
