package dev.unstale.bench.race;

import dev.unstale.bench.Jvm;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.Valkey;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The rate of hits, in a JVM of its own. The modes take turns, so that they share any disturbance.
 */
public final class Hits {
  static final List<Mode> MODES =
      List.of(
          Mode.DELETE_ON_WRITE,
          Mode.REDIS_CACHE_MANAGER,
          Mode.KEY,
          Mode.GENERATION,
          Mode.STAMP,
          Mode.IN_PROCESS);
  private static final int KEYS = 1000;
  private static final int THREADS = 8;
  private static final int WARM_UP_TURNS = 8;
  private static final int TURNS = 15;
  private static final Duration TURN = Duration.ofMillis(200);

  private Hits() {}

  /** Each mode's median, in hits a second. */
  static Map<Mode, Double> rates(Valkey cache) {
    try (Scratch logs = Scratch.create("hits");
        Child child =
            Child.start(
                Jvm.command(Jvm.FAST, Hits.class, cache.port()), logs.path().resolve("log"))) {
      child.complete("the measurement of hits");
      return Pattern.compile("(?m)^([A-Z_]+) (\\d+)$")
          .matcher(child.log())
          .results()
          .collect(
              Collectors.toMap(
                  line -> Mode.valueOf(line.group(1)), line -> Double.valueOf(line.group(2))));
    }
  }

  /** Takes the cache's port. */
  public static void main(String[] arguments) throws Exception {
    List<Mode.Reader> readers =
        MODES.stream().map(mode -> mode.open(Integer.parseInt(arguments[0]))).toList();
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      long[][] rates = new long[MODES.size()][TURNS];
      for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
        for (int mode = 0; mode < MODES.size(); mode++) {
          rates[mode][Math.max(0, turn)] =
              rate(readers.get(mode), (1 + mode) * KEYS, turn < 2 - WARM_UP_TURNS, threads);
        }
      }
      for (int mode = 0; mode < MODES.size(); mode++) {
        Arrays.sort(rates[mode]);
        System.out.println(MODES.get(mode).name() + " " + rates[mode][TURNS / 2]);
      }
    } finally {
      threads.shutdownNow();
      readers.forEach(Mode.Reader::close);
    }
  }

  private static long rate(
      Mode.Reader reader, int firstId, boolean filling, ExecutorService threads) throws Exception {
    for (int i = 0; filling && i < KEYS; i++) {
      int id = firstId + i;
      reader.read().get(id, () -> Item.of(id, 1));
    }
    long start = System.nanoTime();
    Callable<Long> job =
        () -> {
          long hits = 0;
          for (; System.nanoTime() - start < TURN.toNanos(); hits++) {
            int id = firstId + ThreadLocalRandom.current().nextInt(KEYS);
            reader
                .read()
                .get(
                    id,
                    () -> {
                      throw new IllegalStateException("a miss among the hits");
                    });
          }
          return hits;
        };
    long hits = 0;
    for (Future<Long> each : threads.invokeAll(Collections.nCopies(THREADS, job))) {
      hits += each.get();
    }
    return Math.round(hits * 1e9 / (System.nanoTime() - start));
  }
}
