package dev.unstale.bench.kafka;

import dev.unstale.bench.Jvm;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;

/** Measures one daemon, and the plain consumer, on the same backlog. */
final class Drains {
  private static final int LIVE_PER_SECOND = 40_000;

  /** More than the daemon's own keys. */
  private static final int FEW = 20;

  private final Fleet fleet;
  private final String prefix;
  private final Keys keys;
  private final int changes;

  /** Rates are changes a second, and costs microseconds of CPU a change. */
  record Cost(double rate, double processMicros, double cacheMicros) {
    Cost at(double offered) {
      return new Cost(offered, processMicros, cacheMicros);
    }
  }

  Drains(Fleet fleet, String prefix, Keys keys, int changes) {
    this.prefix = prefix;
    this.fleet = fleet;
    this.keys = keys;
    this.changes = changes;
  }

  Cost ofPlainConsumer() {
    keys.fill(changes);
    try (Scratch folder = Scratch.create("baseline");
        Child plain =
            Child.start(
                Jvm.command(
                    Jvm.FAST,
                    PlainConsumer.class,
                    fleet.broker.address(),
                    keys.url(),
                    keys.nodes().size(),
                    Fleet.topic(prefix)),
                folder.path().resolve("log"))) {
      return drain(plain.pid(), plain::log);
    }
  }

  Cost of(Daemon daemon) {
    keys.fill(changes);
    return drain(daemon.launch().pid(), daemon::log);
  }

  /** The first third warms the process up. The clock runs until the last key has gone. */
  private Cost drain(long pid, Supplier<String> log) {
    awaitAtMost(changes * 2L / 3, log);
    return measure(pid, keys.size(), () -> awaitAtMost(FEW, log));
  }

  /** Steady traffic, in which every change has its second pass. The first third is not counted. */
  Cost live(Daemon daemon, Replay replay, int seconds) throws SQLException {
    Runnable finish =
        () ->
            Wait.until(
                () -> fleet.committed(prefix) == fleet.produced(prefix),
                "the daemon did not keep up");
    replay.live(LIVE_PER_SECOND, seconds / 2);
    finish.run();
    return measure(
            daemon.pid(),
            (long) LIVE_PER_SECOND * seconds,
            () -> {
              Attempt.run(() -> replay.live(LIVE_PER_SECOND, seconds));
              finish.run();
            })
        .at(LIVE_PER_SECOND);
  }

  private Cost measure(long pid, long count, Runnable work) {
    Duration process = cpu(pid);
    Duration cache = keys.cpu();
    long start = System.nanoTime();
    work.run();
    return new Cost(
        count * 1e9 / (System.nanoTime() - start),
        cpu(pid).minus(process).toNanos() / 1e3 / count,
        keys.cpu().minus(cache).toNanos() / 1e3 / count);
  }

  private static Duration cpu(long pid) {
    return ProcessHandle.of(pid)
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow();
  }

  private void awaitAtMost(long size, Supplier<String> log) {
    Wait.until(Duration.ofMinutes(5), () -> keys.size() <= size, log);
  }
}
