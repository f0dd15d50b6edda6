package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Proxy;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InProcessIT {
  private static final Key KEY = Key.of("key");

  @ParameterizedTest
  @EnumSource(Topology.class)
  void everyInvalidationReachesEveryProcess(Topology topology) {
    try (Rig one = new Rig(topology, builder -> builder.inProcess(100));
        Rig other = new Rig(topology, builder -> builder.inProcess(100))) {
      for (Invalidation each : Invalidation.values()) {
        hold(one, each.key());
        hold(other, each.key());

        each.apply(one);

        for (Rig rig : List.of(one, other)) {
          Wait.until(
              () -> "new".equals(rig.family.get(each.key(), () -> "new")),
              each + " did not arrive");
        }
      }
    }
  }

  @Test
  void aReportThatOvertakesTheReadIsNotLost() {
    try (Rig rig = new Rig(Topology.STANDALONE, builder -> builder.inProcess(100))) {
      var overtake = new AtomicBoolean(true);
      Codec<String> stalling =
          Rig.decodingAfter(
              () -> {
                if (overtake.getAndSet(false)) {
                  rig.redis.unlink("key", "witness");
                  Wait.until(
                      () -> "new".equals(rig.family.get(Key.of("witness"), () -> "new")),
                      "no report");
                }
              });
      Family<String> family = rig.unstale.family("test", stalling, Rig.HOUR);
      hold(rig, Key.of("witness"));
      family.get(KEY, () -> "old");
      assertThat(family.get(KEY, Rig::noLoad)).isEqualTo("old");

      Wait.until(() -> "new".equals(family.get(KEY, () -> "new")), "the old value was kept");
    }
  }

  @Test
  void itEmptiesWhenItsConnectionDropsOrGoesSilent() {
    for (Consumer<Proxy> fault : List.<Consumer<Proxy>>of(Proxy::cut, Proxy::blackhole)) {
      try (Valkey cache = Valkey.start();
          Proxy link = Proxy.to(cache.port());
          Rig rig =
              new Rig(
                  "redis://127.0.0.1:" + link.port(),
                  cache.redis(),
                  WhenUnsure.serveWhatMayBeStale(10),
                  builder -> builder.inProcess(100).timeout(Duration.ofSeconds(1)))) {
        hold(rig, KEY);

        fault.accept(link);
        cache.redis().unlink("key");

        Wait.until(() -> "new".equals(rig.family.get(KEY, () -> "new")), "the old value was kept");
      }
    }
  }

  @Test
  void keysOutsideItsPrefixesAreNotKept() {
    try (Rig rig =
        new Rig(Topology.STANDALONE, builder -> builder.inProcess(100, "product:", "product:7"))) {
      hold(rig, Key.of("product:7"));
      for (int i = 0; i < 5; i++) {
        rig.family.get(KEY, () -> "old");
      }

      rig.redis.unlink("key");

      assertThat(rig.family.get(KEY, () -> "new")).isEqualTo("new");
    }
  }

  @Test
  void anotherKeysLoadLeavesWhatSharesItsTag() {
    try (Rig rig = new Rig(Topology.STANDALONE, builder -> builder.inProcess(100))) {
      Key held = KEY.tag("stamp");
      rig.family.get(held, () -> "old");
      awaitReports(rig, "first");
      hold(rig, held);

      rig.family.get(Key.of("other").tag("stamp"), () -> "value");
      awaitReports(rig, "second");
      double hits = rig.count("reads", "result", "in_process_hit");

      rig.family.get(held, Rig::noLoad);

      assertThat(rig.count("reads", "result", "in_process_hit")).isEqualTo(hits + 1);
    }
  }

  /** Reports come in order, so once a witness's has come, so have all before it. */
  private static void awaitReports(Rig rig, String witness) {
    hold(rig, Key.of(witness));
    rig.redis.unlink(witness);
    Wait.until(() -> "new".equals(rig.family.get(Key.of(witness), () -> "new")), "no report");
  }

  private static void hold(Rig rig, Key key) {
    double before = rig.count("reads", "result", "in_process_hit");
    Wait.until(
        () ->
            "old".equals(rig.family.get(key, () -> "old"))
                && rig.count("reads", "result", "in_process_hit") > before,
        "not kept");
  }
}
