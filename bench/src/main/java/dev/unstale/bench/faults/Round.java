package dev.unstale.bench.faults;

import static java.util.stream.Collectors.groupingBy;

import dev.unstale.bench.Rule;
import dev.unstale.bench.faults.Checker.Verdict;
import dev.unstale.bench.faults.Schedule.Blow;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Wait;
import io.lettuce.core.RedisClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Fills the cache, writes and reads while faults strike, waits for quiet and compares. The caller's
 * thread conducts; each writer, reader and part under attack has a thread of the pool.
 */
record Round(Site site, ExecutorService threads, RedisClient readers, Duration recoveryLimit) {
  private static final int WRITERS = 3;
  private static final int READERS = 2;

  /** Time for the second pass, which is due 1 s after the contender has caught up. */
  private static final Duration GRACE = Duration.ofSeconds(4);

  record Result(long changes, long fills, Verdict verdict, boolean swept) {}

  Result play(int number, Random random, List<Blow> blows) {
    new Checker(site).fill();
    var plan = new Plan(site.dialect(), random, number);
    var reading = new AtomicBoolean(true);
    List<Future<Long>> reads =
        start(READERS, () -> new Reader(site, readers, plan, random.nextLong(), reading::get));
    long changes;
    try {
      List<Future<Long>> writes = start(WRITERS, () -> new Writer(site, plan));
      strike(blows);
      changes = sum(writes);
      awaitCaughtUp();
    } finally {
      reading.set(false);
    }
    long fills = sum(reads);
    var checker = new Checker(site);
    return new Result(changes, fills, settle(checker), !checker.bystanderSurvived());
  }

  private void strike(List<Blow> blows) {
    long start = System.nanoTime();
    List<Future<Long>> parts = new ArrayList<>();
    for (List<Blow> turns :
        blows.stream().collect(groupingBy(blow -> blow.fault().part())).values()) {
      parts.add(threads.submit(() -> inflict(turns, start)));
    }
    sum(parts);
  }

  private long inflict(List<Blow> turns, long start) {
    for (Blow blow : turns) {
      Duration early = blow.start().minusNanos(System.nanoTime() - start);
      Site.pass(early.isNegative() ? Duration.ZERO : early);
      blow.fault().inflict(site, blow.length());
    }
    return turns.size();
  }

  /** A change made now has come through, so all earlier ones have, and no sweep is owed. */
  private void awaitCaughtUp() {
    String key = Rule.rowKey(Shop.PROBE);
    site.cache().redis().set(key, "probe");
    Wait.until(
        recoveryLimit,
        () -> {
          site.revive();
          if (site.cache().redis().exists(key) == 0) {
            return site.contender().isReady();
          }
          // Again and again, as a new slot does not reach back to the last one.
          site.database().sql(site.dialect().update("id = " + Shop.PROBE));
          Site.pass(Duration.ofMillis(100));
          return false;
        },
        () -> "it did not recover within " + recoveryLimit.toSeconds() + " s");
  }

  /** Nothing is written any more, so only the contender can mend a stale key meanwhile. */
  private static Verdict settle(Checker checker) {
    long start = System.nanoTime();
    Verdict verdict = checker.compare();
    while (!verdict.stale().isEmpty() && System.nanoTime() - start < GRACE.toNanos()) {
      Site.pass(Duration.ofMillis(500));
      verdict = checker.compare();
    }
    return verdict;
  }

  private List<Future<Long>> start(int count, Supplier<Callable<Long>> worker) {
    List<Future<Long>> futures = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      futures.add(threads.submit(worker.get()));
    }
    return futures;
  }

  private static long sum(List<Future<Long>> futures) {
    return futures.stream().mapToLong(future -> Attempt.get(future::get)).sum();
  }
}
