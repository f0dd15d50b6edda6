package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Wait;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What cannot be read is swept, and the partition goes on. */
abstract class KafkaGapsCases {
  private static final String RULES =
      """
      repeat_after: 0s
      tables:
        products: {unlink: "product:${id}"}
        users: {unlink: "user:${id}"}
      """;

  @AutoClose private final KafkaRig kafka = new KafkaRig();
  private final Rig rig = kafka.rig;

  @BeforeEach
  void createUsers() {
    rig.sql("CREATE TABLE users (id int PRIMARY KEY)");
  }

  @Test
  void aRecordThatCannotBeUsedSweepsItsTableOrEveryTable() {
    kafka.products(1);
    kafka.createTopic("nameless", 1, Map.of());
    Daemon daemon = kafka.daemon(RULES, "--assume-fresh").setup().start();
    rig.fill("user:1");

    String noOldRow =
        kafka.update(7).replaceFirst("\\{\"id[^}]*}", "null").replace("\"u\"", "\"d\"");
    for (String record : List.of("\0avro secret", noOldRow)) {
      rig.fill("product:99");
      kafka.send(kafka.topic("products"), 0, record);
      rig.awaitGone("product:99");
      daemon.awaitReady();
    }
    rig.awaitGone(kafka.fillAndUpdate(7, 1));
    kafka.awaitCommitted(3);
    assertThat(rig.present("user:1")).hasSize(1);

    kafka.send(kafka.topic("nameless"), 0, "{\"id\":1}");
    rig.awaitGone("user:1");

    daemon.awaitReady();
    rig.fill("user:1");
    kafka.send(
        kafka.topic("nameless"), 0, "{\"source\":{\"snapshot\":\"true\"},\"ddl\":\"USE shop\"}");
    rig.awaitGone("user:1");

    kafka.awaitCommitted(5);
    daemon.awaitReady();
    assertThat(daemon.stop()).isZero();
    kafka.fillAndUpdate(8, 1);
    KafkaRig.broker().damage(kafka.topic("products"));
    kafka.fillAndUpdate(9, 1);
    daemon.start();
    rig.awaitGone("product:8", "product:9");
    kafka.awaitCommitted(7);
    assertThat(daemon.log())
        .contains("are not Debezium's envelopes in JSON", "are damaged")
        .doesNotContain("secret");
  }

  @Test
  void offsetsPastRetentionInEveryPartitionCostOneSweepAndSoDoesADeletedTopic() {
    kafka.products(4);
    Daemon[] members = {kafka.daemon(RULES).setup().start(), kafka.daemon(RULES)};
    assertThat(members[0].stop()).isZero();

    String[] keys = kafka.fillAndUpdate(10, 4);
    Map<TopicPartition, RecordsToDelete> all =
        IntStream.range(0, 4)
            .boxed()
            .collect(
                Collectors.toMap(
                    i -> new TopicPartition(kafka.topic("products"), i),
                    i -> RecordsToDelete.beforeOffset(1)));
    Attempt.get(() -> kafka.admin.deleteRecords(all).all().get());
    Stream.of(members).forEach(Daemon::launch);
    kafka.awaitGroup(members);
    assertThat(rig.present(keys)).isEmpty();
    rig.awaitGone(kafka.fillAndUpdate(20, 4));
    assertThat(KafkaRig.sweeps(members)).as("of two rules").isEqualTo(2);

    rig.fill("user:1");
    Attempt.get(() -> kafka.admin.deleteTopics(List.of(kafka.topic("products"))).all().get());
    rig.awaitGone("user:1");
    kafka.awaitGroup(members);
    assertThat(KafkaRig.sweeps(members)).isEqualTo(4);
  }

  @Test
  void aChangeThatWasCompactedAwayIsSwept() {
    rig.sql(Rig.PRODUCTS);
    kafka.createTopic(
        "products",
        1,
        Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    Daemon daemon = kafka.daemon(RULES, "--assume-fresh").setup().start();
    assertThat(daemon.stop()).isZero();

    kafka.fillAndUpdate(7, 1);
    TopicPartition partition = new TopicPartition(kafka.topic("products"), 0);
    Wait.until(
        () -> {
          kafka.send(partition.topic(), 0, kafka.update(8));
          return kafka
                  .admin
                  .listOffsets(Map.of(partition, OffsetSpec.forTimestamp(0)))
                  .partitionResult(partition)
                  .get()
                  .offset()
              > 0;
        },
        "nothing was compacted");
    daemon.start();
    rig.awaitGone("product:7");
  }

  @Test
  void anotherShardsRowsGiveExactKeysButItsLookupsAreSwept() {
    kafka.products(1);
    Daemon daemon =
        kafka
            .daemon(
                """
                repeat_after: 0s
                tables:
                  products:
                    - unlink: "product:${id}"
                    - {lookup: "SELECT id AS friend FROM users WHERE id = :id", unlink: "user:${friend}"}
                  users: {unlink: "name:${id}"}
                """,
                "--assume-fresh")
            .setup()
            .start();
    rig.fill("product:7", "product:8", "user:5");

    // The catalog's database would not show this transaction for a long time.
    kafka.send(
        kafka.topic("products"),
        0,
        kafka.update(7).replace(kafka.prefix + "\"", kafka.prefix + ".eu\",\"txId\":99999999"));
    rig.awaitGone("product:7", "user:5");
    kafka.awaitCommitted(1);
    assertThat(rig.present("product:8")).hasSize(1);
    assertThat(daemon.log()).contains("its lookup cannot reach the other connectors' databases");
  }
}
