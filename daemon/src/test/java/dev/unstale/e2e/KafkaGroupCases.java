package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.ValkeyCluster;
import dev.unstale.testkit.Wait;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Several daemons as one group. */
abstract class KafkaGroupCases {
  private static final String SLOW =
      "repeat_after: 4s\ntables: {products: {unlink: 'product:${id}', purge: 'tag:${id}'}}";

  @AutoClose private final KafkaRig kafka = new KafkaRig();
  private final Rig rig = kafka.rig;

  @Test
  void aSecondPassIsOwedThroughAJoinAndACrashAndNoOffsetIsCommittedBeforeIt() {
    kafka.products(4);
    Daemon first = kafka.daemon(SLOW, "--assume-fresh").setup().start();
    Daemon second = kafka.daemon(SLOW);
    rig.fill("product:99", "member");
    rig.redis().sadd("tag:10", "member");

    long sent = System.nanoTime();
    String[] keys = kafka.fillAndUpdate(10, 4);
    rig.awaitGone(keys);
    rig.awaitGone("member");
    rig.fill(keys);
    rig.fill("member");
    second.launch();
    Wait.until(() -> kafka.committed() > 0, "nothing was committed");
    assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThan(Duration.ofSeconds(4));
    kafka.awaitCommitted(4);
    assertThat(rig.redis().keys("[pm]*")).containsExactly("product:99");
    kafka.awaitGroup(first, second);

    keys = kafka.fillAndUpdate(20, 4);
    rig.awaitGone(keys);

    Wait.until(() -> second.metric("unstale_changes_total") >= 2, "the second has no share");
    first.kill();
    rig.fill(keys);
    kafka.awaitCommitted(8);
    assertThat(rig.redis().keys("product:*")).containsExactly("product:99");
    assertThat(KafkaRig.sweeps(second)).isZero();
  }

  @Test
  void aMemberThatWakesFromALongPauseIsTakenBackAndNewTopicsAndPartitionsAreReadWhole() {
    kafka.products(2);
    Daemon first = kafka.daemon(Rig.PRODUCT_RULE).setup().launch();
    Daemon second = kafka.daemon(Rig.PRODUCT_RULE).launch();
    kafka.awaitGroup(first, second);
    double sweeps = KafkaRig.sweeps(first, second);

    first.pause();
    rig.awaitGone(kafka.fillAndUpdate(10, 2));
    first.resume();
    Attempt.get(
        () ->
            kafka
                .admin
                .createPartitions(Map.of(kafka.topic("products"), NewPartitions.increaseTo(4)))
                .all()
                .get());
    kafka.createTopic("rerouted", 1, Map.of());
    rig.fill("product:30", "product:99");
    kafka.send(kafka.topic("rerouted"), 0, kafka.update(30));
    rig.awaitGone(kafka.fillAndUpdate(20, 4));
    rig.awaitGone("product:30");

    kafka.awaitGroup(first, second);
    kafka.awaitCommitted(7);
    assertThat(rig.present("product:99")).hasSize(1);
    assertThat(KafkaRig.sweeps(first, second)).isEqualTo(sweeps);

    String mark = "unstale:" + rig.name + ":fresh";
    Callable<Boolean> marked =
        () -> {
          kafka.send(kafka.topic("products"), 0, kafka.update(7));
          return rig.redis().exists(mark) == 1;
        };
    Wait.until(marked, "no freshness mark");
    second.mappings("tables: {products: {unlink: 'item:${id}'}}");
    Wait.until(() -> !marked.call(), "the mark stands while the members' rules differ");
  }

  @Test
  void aClusterShardThatWentBackIsMendedByReplayAndOneThatLostAllByOneSweep() {
    ValkeyCluster cluster = rig.own(ValkeyCluster.start(3, 0));
    kafka.products(6);
    Daemon[] members =
        Stream.generate(
                () ->
                    kafka.daemonAt(
                        KafkaRig.broker().url(kafka.prefix), cluster.url(), Rig.PRODUCT_RULE))
            .limit(3)
            .toArray(Daemon[]::new);
    members[0].setup();
    Stream.of(members).forEach(Daemon::launch);
    kafka.awaitGroup(members);
    double sweeps = KafkaRig.sweeps(members);
    String[] keys = IntStream.range(0, 60).mapToObj(id -> "product:" + id).toArray(String[]::new);
    Stream.of(keys).forEach(key -> cluster.redis().set(key, "cached"));
    cluster.redis().mset(Map.of("product:99", "cached", "gen:1", "5"));
    Valkey shard = cluster.masterOf("gen:1");
    shard.redis().save();

    IntStream.range(0, 60)
        .forEach(id -> kafka.send(kafka.topic("products"), id % 6, kafka.update(id)));
    kafka.awaitCommitted(60);
    assertThat(cluster.redis().exists(keys)).isZero();
    long generation = Long.parseLong(cluster.redis().get("gen:1"));
    shard.restart();
    Wait.until(
        () ->
            cluster.redis().exists(keys) == 0
                && Long.parseLong(cluster.redis().get("gen:1")) > generation,
        "the old keys are back for good");
    kafka.awaitGroup(members);
    assertThat(cluster.redis().exists("product:99")).isOne();
    assertThat(KafkaRig.sweeps(members)).isEqualTo(sweeps);

    restartWithoutCheckpoint(shard, members);
    Wait.until(() -> cluster.redis().exists("product:99") == 0, "nothing was swept");
    kafka.awaitGroup(members);
    assertThat(KafkaRig.sweeps(members)).isEqualTo(sweeps + 1);
  }

  private static void restartWithoutCheckpoint(Valkey shard, Daemon... members) {
    // They would write it again.
    Stream.of(members).forEach(Daemon::pause);
    shard.redis().keys("unstale:*").forEach(shard.redis()::del);
    shard.redis().save();
    shard.restart();
    Stream.of(members).forEach(Daemon::resume);
  }

  @Test
  void aSweepThatAnyMemberOwedIsRunOnceByTheNextGeneration() {
    String rule = "repeat_after: 2s\ntables: {products: {unlink: 'product:${id}'}}";
    kafka.products(2);
    Daemon[] members = {
      kafka.daemon(rule, "--sweep-rate", "100", "--assume-fresh").setup().start(),
      kafka.daemon(rule, "--sweep-rate", "100").launch()
    };
    kafka.awaitGroup(members);
    // A sweep waits ten seconds for each page after the first.
    rig.redis()
        .eval(
            "for i = 1, 50000 do redis.call('SET', 'other:' .. i, 1) end",
            io.lettuce.core.ScriptOutputType.VALUE);

    // The second partition is the second member's.
    kafka.send(kafka.topic("products"), 1, kafka.update(7).replace("\"op\":\"u\"", "\"op\":\"t\""));
    kafka.awaitCommitted(1);
    Stream.of(members).forEach(Daemon::stop);
    rig.fill("product:7");

    Daemon[] heirs = {kafka.daemon(rule).launch(), kafka.daemon(rule).launch()};
    kafka.awaitGroup(heirs);
    assertThat(rig.present("product:7")).isEmpty();
    assertThat(KafkaRig.sweeps(heirs)).isEqualTo(1);
  }
}
