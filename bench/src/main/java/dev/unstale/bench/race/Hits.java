package dev.unstale.bench.race;

import dev.unstale.bench.Jvm;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Scratch;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * The rates of reads, in a JVM of its own. The cases take turns, so that they share any
 * disturbance.
 */
public final class Hits {
  private static final int THREADS = 8;
  private static final int WARM_UP_TURNS = 8;
  private static final int TURNS = 15;
  private static final Duration TURN = Duration.ofMillis(150);

  private Hits() {}

  /** Each case's median, in calls a second. */
  static Map<String, Double> rates(String url, Cases.Group group) {
    try (Scratch logs = Scratch.create("hits");
        Child child =
            Child.start(
                Jvm.command(Jvm.FAST, Hits.class, url, group), logs.path().resolve("log"))) {
      if (child.awaitExit(Duration.ofMinutes(5)) != 0) {
        throw new IllegalStateException("the measurement of hits failed:\n" + child.log());
      }
      Map<String, Double> rates = new LinkedHashMap<>();
      Pattern.compile("(?m)^(.+)\t(\\d+)$")
          .matcher(child.log())
          .results()
          .forEach(line -> rates.put(line.group(1), Double.valueOf(line.group(2))));
      return rates;
    }
  }

  /** Takes the cache's URL and a group of cases. */
  public static void main(String[] arguments) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (Cases all = new Cases(arguments[0], Cases.Group.valueOf(arguments[1]))) {
      List<Cases.Case> cases = all.list();
      for (Cases.Case each : cases) {
        // Twice, since a tag that only the value tells is seeded by the first load.
        for (int id = 0; id < 2 * each.keys(); id++) {
          each.read().run(id % each.keys());
        }
      }
      all.forbidLoads();
      long[][] rates = new long[cases.size()][TURNS];
      for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
        for (int i = 0; i < cases.size(); i++) {
          rates[i][Math.max(0, turn)] = rate(cases.get(i), threads);
        }
      }
      for (int i = 0; i < cases.size(); i++) {
        Arrays.sort(rates[i]);
        System.out.println(cases.get(i).name() + "\t" + rates[i][TURNS / 2]);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static long rate(Cases.Case measured, ExecutorService threads) throws Exception {
    long start = System.nanoTime();
    Callable<Long> job =
        () -> {
          long calls = 0;
          for (; System.nanoTime() - start < TURN.toNanos(); calls++) {
            measured.read().run(ThreadLocalRandom.current().nextInt(measured.keys()));
          }
          return calls;
        };
    long calls = 0;
    for (Future<Long> each : threads.invokeAll(Collections.nCopies(THREADS, job))) {
      calls += each.get();
    }
    return Math.round((double) calls * 1e9 / (double) (System.nanoTime() - start));
  }
}
