package dev.unstale.pipeline;

import dev.unstale.plan.PlannedRule;
import dev.unstale.source.ChangeLog;
import dev.unstale.source.ChangeStream;
import dev.unstale.source.Position;
import dev.unstale.source.SourceException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * One stretch of streaming, until something fails or the daemon stops. This is the main thread's
 * part: heartbeats, the catalog, reloads, checkpoints and health.
 */
final class Session {

  private static final long BEAT = TimeUnit.SECONDS.toNanos(1);
  private static final long TICK_MILLIS = 250;
  private static final long EAGER_TICK_MILLIS = 25;
  private static final int BEATS_BEHIND = 5;
  private static final Duration STOP_GRACE = Duration.ofSeconds(3);

  private final Pipeline pipeline;
  private final ChangeStream stream;
  private final Admission admission;
  private final Recorder recorder;
  private final Reloader reloader;
  private final Limits limits;
  private final Metrics metrics;
  private long beat;

  /** New mappings take over at this heartbeat, when the old ones have seen every earlier commit. */
  private long reloadAt = Long.MAX_VALUE;

  Session(
      Pipeline pipeline,
      ChangeStream stream,
      Admission admission,
      Recorder recorder,
      Reloader reloader,
      Limits limits,
      Metrics metrics) {
    this.pipeline = pipeline;
    this.stream = stream;
    this.admission = admission;
    this.recorder = recorder;
    this.reloader = reloader;
    this.limits = limits;
    this.metrics = metrics;
  }

  /** Returns once {@code stop} has completed, and throws whatever else ends the session. */
  void run(CompletableFuture<Void> stop, Consumer<Health> health) {
    CompletableFuture<Object> failure =
        CompletableFuture.anyOf(stream.failure(), pipeline.failure());
    boolean settled = false;
    for (long nextBeat = System.nanoTime(); !stop.isDone(); ) {
      if (System.nanoTime() >= nextBeat) {
        nextBeat = System.nanoTime() + BEAT;
        beat();
      }
      tick();
      Health now = health();
      health.accept(now);
      settled |= now.ready() || beat > BEATS_BEHIND;
      Threads.pause(failure, settled ? TICK_MILLIS : EAGER_TICK_MILLIS);
    }
    finish(failure);
  }

  private void beat() {
    boolean reloaded = reloader.poll(admission.database());
    beat = stream.beat();
    if (reloaded) {
      reloadAt = beat;
    }
    pipeline.clock.setSkew(stream.clockSkewMicros());
    pipeline.watch.check(pipeline.batcher);
    ChangeLog log = admission.database().log();
    List<PlannedRule> blind =
        pipeline.watch.plan().blindRules().stream().filter(pipeline.sweeper::isRested).toList();
    if (!blind.isEmpty()) {
      pipeline.batcher.sweep(Map.of("its table's changes are not all published", blind), log.now());
    }
    long retained = log.state().retainedBytes();
    metrics.set(Metrics.Level.RETAINED, (double) retained);
    if (retained > limits.retainedBytes()) {
      pipeline.passes.giveUpWaiting();
    }
    // A sweep that is cut short starts again from the beginning.
    if (stream.needsReopening()
        && (!pipeline.sweeper.isRunning() || retained > limits.retainedBytes())) {
      throw new SourceException("reconnecting, which lets the database discard its log");
    }
  }

  private void tick() {
    long heard = stream.lastHeard();
    pipeline.batcher.flush();
    if (heard > 1) {
      pipeline.passes.raiseCounters(false);
    }
    if (heard >= reloadAt) {
      reloadAt = Long.MAX_VALUE;
      pipeline.watch.adopt(reloader.current(), pipeline.batcher);
    }
    pipeline.sweeper.logCauses();
    record();
  }

  private void record() {
    Position position = Objects.requireNonNullElse(pipeline.passes.position(), stream.start());
    Checkpoint checkpoint =
        pipeline.watch.checkpoint(admission.identity(), admission.binding(), pipeline.sweeper);
    metrics.set(Metrics.Level.SWEEPS_OWED, checkpoint.owed().size());
    recorder.record(position, checkpoint, !pipeline.passes.isRaisingCounters());
  }

  private Health health() {
    if (stream.lastHeard() == 0 || beat - stream.lastHeard() > BEATS_BEHIND) {
      return Health.not("catching up with the log");
    }
    if (pipeline.passes.isRefused()) {
      return Health.not("the cache is full and refuses counters and stamps");
    }
    return recorder.isAllFresh() ? Health.READY : Health.not(pipeline.sweeper.describe());
  }

  /** Lets the passes that are under way end, which spares the next start their replay. */
  private void finish(CompletableFuture<Object> failure) {
    pipeline.batcher.flush();
    pipeline.batcher.close();
    long deadline = System.nanoTime() + STOP_GRACE.toNanos();
    while (!pipeline.passes.isIdle() && System.nanoTime() < deadline) {
      Threads.pause(failure, EAGER_TICK_MILLIS);
    }
    record();
  }
}
