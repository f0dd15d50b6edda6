package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unstale.testkit.Proxy;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Who loads, and when. */
class LoadsIT {
  private static final Key KEY = Key.of("key");
  private static final Policy REVALIDATING = Rig.HOUR.withStaleWhileRevalidate(Duration.ofHours(1));

  @AutoClose private final Rig rig = new Rig(Topology.STANDALONE);

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @Test
  void manyMissesShareOneLoad() throws Exception {
    var loads = new AtomicInteger();
    var arrived = new CountDownLatch(50);
    Callable<String> read =
        () -> {
          arrived.countDown();
          return rig.family.get(
              KEY,
              () -> {
                arrived.await();
                return "load " + loads.incrementAndGet();
              });
        };

    for (Future<String> answer : threads.invokeAll(Collections.nCopies(50, read))) {
      assertThat(answer.get()).isEqualTo("load 1");
    }
    assertThat(rig.count("reads", "result", "miss")).isEqualTo(1);
    assertThat(rig.count("reads", "result", "hit")).isEqualTo(49);
  }

  @Test
  void aLeaseEndsWithoutItsHolder() {
    Family<String> family = rig.family(Rig.HOUR.withLease(Duration.ofSeconds(1)));
    Lookup<String> vanished = family.lookUp(KEY, Duration.ZERO);

    assertThat(rig.family.get(KEY, () -> "successor")).isEqualTo("successor");
    vanished.fill().accept("late");

    assertThat(family.get(KEY, Rig::noLoad)).isEqualTo("successor");
  }

  @Test
  void aLoadThatOutlastsItsLeaseIsReturnedAndCounted() throws InterruptedException {
    Loader<String, InterruptedException> slow =
        () -> {
          Thread.sleep(5);
          return "slow";
        };

    assertThat(rig.family(Rig.HOUR.withLease(Duration.ofMillis(1))).get(KEY, slow))
        .isEqualTo("slow");

    assertThat(rig.count("refused.fills", "cause", "too_slow")).isOne();
    assertThat(rig.family.get(KEY, () -> "next")).isEqualTo("next");
  }

  @Test
  void anErrorReachesTheCallerAndLeavesNothing() {
    var error = new IOException("no database");

    assertThatThrownBy(
            () ->
                rig.family(Rig.HOUR.withLease(Duration.ofDays(1)))
                    .get(
                        KEY,
                        () -> {
                          throw error;
                        }))
        .isSameAs(error);

    Wait.until(() -> rig.redis.exists("key") == 0, "the lease stays");
  }

  @Test
  void anOldEntryIsServedWhileOneReloadRuns() {
    Family<String> family = rig.family(REVALIDATING);
    family.get(KEY, () -> "old");
    rig.age(Duration.ofMinutes(61));
    var loads = new AtomicInteger();
    var mayEnd = new CompletableFuture<String>();
    Loader<String, RuntimeException> reload =
        () -> {
          loads.incrementAndGet();
          return mayEnd.join();
        };

    assertThat(family.get(KEY, reload)).isEqualTo("old");
    Wait.until(() -> loads.get() == 1, "no reload");
    assertThat(rig.family(REVALIDATING).get(KEY, reload)).isEqualTo("old");
    mayEnd.complete("new");

    Wait.until(() -> "new".equals(family.get(KEY, reload)), "not renewed");
    assertThat(loads).hasValue(1);
  }

  @Test
  void aReloadThatAnUnlinkOvertakesIsRefused() {
    Family<String> family = rig.family(REVALIDATING);
    family.get(KEY, () -> "old");
    rig.age(Duration.ofMinutes(61));

    family.get(KEY, () -> "overtaken by " + rig.redis.unlink("key"));

    Wait.until(() -> rig.count("refused.fills", "cause", "invalidated") == 1, "not refused");
    assertThat(rig.redis.exists("key")).isZero();
  }

  @Test
  void anInvalidatedEntryIsServedAsOldOnlyByChoice() {
    Key tagged = KEY.tag("stamp");
    rig.family(REVALIDATING).get(tagged, () -> "first");
    rig.stamp("stamp");
    assertThat(rig.family(REVALIDATING).get(tagged, () -> "second")).isEqualTo("second");

    rig.stamp("stamp");
    Family<String> lenient = rig.family(REVALIDATING.withInvalidatedServedWhileReloading());
    assertThat(lenient.get(tagged, () -> "third")).isEqualTo("second");
    Wait.until(() -> "third".equals(lenient.get(tagged, () -> "third")), "not renewed");
  }

  @Test
  void anEarlyRefreshComesBeforeTheEnd() {
    rig.family.get(KEY, () -> "old");
    Family<String> eager = rig.family(Rig.HOUR.withEarlyRefresh(1e12));

    assertThat(eager.get(KEY, () -> "new")).isEqualTo("old");

    Wait.until(() -> "new".equals(rig.family.get(KEY, Rig::noLoad)), "not renewed");
  }

  @Test
  void waitersTakeARefusedLoadThatBeganAfterThemAndNoEarlierOne() throws Exception {
    var loads = new AtomicInteger();
    Loader<String, RuntimeException> overtaken =
        () -> {
          rig.stamp("stamp");
          return "load " + loads.incrementAndGet();
        };
    Key key = KEY.tag("stamp");
    List<FutureTask<String>> answers =
        Stream.generate(() -> new FutureTask<>(() -> rig.family.get(key, overtaken)))
            .limit(10)
            .toList();

    rig.family.get(
        key,
        () -> {
          for (FutureTask<String> answer : answers) {
            Thread waiter = new Thread(answer);
            waiter.start();
            Wait.until(
                () ->
                    Stream.of(waiter.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("pause")),
                "not waiting");
          }
          return overtaken.load();
        });

    for (FutureTask<String> answer : answers) {
      assertThat(answer.get()).isNotEqualTo("load 1");
    }
    // Each would have had to load for itself. One that is between two looks may still do so.
    assertThat(loads).hasValueLessThan(1 + answers.size());
  }

  @Test
  void aReloadDoesNotReviveAnEntryThatItsTagSetHasLost() {
    Key member = KEY.in("set");
    rig.family(REVALIDATING).get(member, () -> "old");
    rig.age(Duration.ofMinutes(61));
    Family<String> evicting =
        rig.unstale.family("test", Rig.decodingAfter(() -> rig.redis.del("set")), REVALIDATING);

    assertThat(evicting.lookUp(member, Duration.ZERO).value()).isEqualTo("old");

    assertThat(rig.family(REVALIDATING).get(member, () -> "new")).isEqualTo("new");
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLookUpEndsThoughItsCounterNeverLastsUntilItIsRead() {
    Duration instant = Duration.ofMillis(1);
    try (Valkey cache = Valkey.start();
        Proxy slow = Proxy.to(cache.port(), Duration.ofMillis(10));
        Rig far =
            new Rig(
                "redis://127.0.0.1:" + slow.port(),
                cache.redis(),
                WhenUnsure.loadFromDatabase(100),
                builder -> builder)) {
      far.family(Policy.ttl(instant).withNotFoundTtl(instant).withLease(instant))
          .lookUp(Key.of("list:g").generation("gen"), Duration.ZERO);

      assertThat(cache.redis().info("commandstats")).contains("cmdstat_pexpire");
      assertThat(far.count("reads", "result", "bypass")).isEqualTo(1);
    }
  }

  @Test
  void aSharedLeaseIsVoidedLikeAnyOther() {
    rig.family.lookUp(KEY, Duration.ZERO);
    Lookup<String> overtaken = rig.family.lookUp(KEY, Duration.ZERO);
    rig.redis.unlink("key");
    rig.family.lookUp(KEY, Duration.ZERO);

    overtaken.fill().accept("old");
    rig.family.lookUp(KEY, Duration.ZERO).fill().accept("new");

    assertThat(rig.family.get(KEY, Rig::noLoad)).isEqualTo("new");
  }
}
