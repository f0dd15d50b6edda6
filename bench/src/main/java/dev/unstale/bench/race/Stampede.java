package dev.unstale.bench.race;

import static java.util.Objects.requireNonNull;

import dev.unstale.bench.Jvm;
import dev.unstale.client.Loader;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.Wait;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Several processes whose threads all miss one key at once. */
public final class Stampede {
  static final int PROCESSES = 4;
  static final int THREADS = 250;

  private Stampede() {}

  /** Returns how many loads they caused. */
  static long loads(Servers cache) {
    try (Scratch logs = Scratch.create("stampede")) {
      List<Child> children =
          IntStream.range(0, PROCESSES)
              .mapToObj(
                  number ->
                      Child.start(
                          Jvm.command(
                              List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                              Stampede.class,
                              cache.url()),
                          logs.path().resolve("log" + number)))
              .toList();
      children.forEach(child -> child.complete("a process of the stampede"));
      return Long.parseLong(cache.redis().get("loads"));
    }
  }

  /** One of the processes, given the cache's URL. */
  public static void main(String[] arguments) throws Exception {
    String url = arguments[0];
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Mode.Reader reader = Mode.KEY.open(url);
        RedisClient client = RedisClient.create(url)) {
      RedisCommands<String, String> redis = client.connect().sync();
      for (int i = 0; i < 2000; i++) {
        reader.read().get(1, () -> Item.of(1, 1));
      }
      redis.incr("started");
      Wait.until(
          () -> redis.get("started").equals(String.valueOf(PROCESSES)), "a process is missing");
      Loader<Item, Exception> slow =
          () -> {
            redis.incr("loads");
            // No thread may come late enough to find the value.
            Wait.until(
                () -> redis.get("arrived").equals(String.valueOf(PROCESSES * THREADS)),
                "a thread is missing");
            Thread.sleep(500);
            return Item.of(2, 1);
          };
      Callable<Item> miss =
          () -> {
            redis.incr("arrived");
            return requireNonNull(reader.read().get(2, slow));
          };
      for (Future<Item> answer : threads.invokeAll(Collections.nCopies(THREADS, miss))) {
        answer.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
