package dev.unstale.e2e;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Kafka;
import dev.unstale.testkit.KafkaConnect;
import dev.unstale.testkit.Wait;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A {@link Rig} with topics under a prefix of its own. A real connector fills them, or the test
 * does, where it needs a record in a certain partition or one that no connector would write.
 */
final class KafkaRig implements AutoCloseable {
  private static Kafka broker;
  private static KafkaConnect worker;

  final Rig rig;
  final String prefix;
  final Admin admin;
  private final Producer<String, String> producer;

  KafkaRig() {
    this(new Rig());
  }

  KafkaRig(Rig rig) {
    Map<String, Object> client = Map.of("bootstrap.servers", broker().address());
    this.rig = rig;
    this.prefix = rig.name;
    this.admin = rig.own(Admin.create(client));
    this.producer =
        rig.own(new KafkaProducer<>(client, new StringSerializer(), new StringSerializer()));
  }

  static Kafka broker() {
    if (broker == null) {
      broker = Kafka.start();
    }
    return broker;
  }

  static void stopServers() {
    Stream.<AutoCloseable>of(worker, broker)
        .filter(Objects::nonNull)
        .forEach(server -> Attempt.run(server::close));
    worker = null;
    broker = null;
  }

  Daemon daemon(String mappings, String... flags) {
    return daemonAt(broker().url(prefix), rig.cache.url(), mappings, flags);
  }

  Daemon daemonAt(String url, String cacheUrl, String mappings, String... flags) {
    return rig.daemonAt(url, cacheUrl, mappings, flags).env("UNSTALE_CATALOG", rig.database.url());
  }

  /** Runs the connector that {@code setup} prints for a daemon, with some settings changed. */
  AutoCloseable connect(Daemon daemon, Consumer<ObjectNode> change) {
    if (worker == null) {
      worker = broker().connectWorker();
    }
    String printed = daemon.verb("setup", "--connector").out();
    ObjectNode settings = (ObjectNode) Attempt.get(() -> new ObjectMapper().readTree(printed));
    settings.put("database.password", "").put("topic.creation.default.partitions", "3");
    change.accept(settings);
    return rig.own(worker.run(settings.get("topic.prefix").asText(), settings.toString()));
  }

  /** Waits until the connector's heartbeat has come through to a group that owes nothing. */
  void awaitMark(String name) {
    String mark = "unstale:" + name + ":fresh";
    rig.redis().del(mark);
    Wait.until(
        Rig.PATIENCE.multipliedBy(2),
        () -> rig.redis().exists(mark) == 1,
        () -> "no freshness mark\n" + (worker == null ? "" : worker.log()));
  }

  String topic(String table) {
    return prefix + ".public." + table;
  }

  void createTopic(String table, int partitions, Map<String, String> settings) {
    NewTopic topic = new NewTopic(topic(table), partitions, (short) 1).configs(settings);
    Attempt.get(() -> admin.createTopics(List.of(topic)).all().get());
  }

  /** Loads {@link Rig#PRODUCTS}, and makes its topic. */
  void products(int partitions) {
    rig.sql(Rig.PRODUCTS);
    createTopic("products", partitions, Map.of());
  }

  /** The envelope of an update of a product in category 1. */
  String update(int id) {
    return """
        {"before":{"id":%d,"version":1,"category":1},"after":{"id":%1$d,"version":2,"category":1},\
        "source":{"name":"%s","ts_ms":%d,"snapshot":null,"schema":"public","table":"products"},"op":"u"}"""
        .formatted(id, prefix, System.currentTimeMillis());
  }

  void send(String topic, int partition, String value) {
    Attempt.get(() -> producer.send(new ProducerRecord<>(topic, partition, "key", value)).get());
  }

  /** Caches each product, and then sends its update to the partition of its number. */
  String[] fillAndUpdate(int firstId, int partitions) {
    String[] keys =
        IntStream.range(0, partitions)
            .mapToObj(i -> "product:" + (firstId + i))
            .toArray(String[]::new);
    rig.fill(keys);
    IntStream.range(0, partitions).forEach(i -> send(topic("products"), i, update(firstId + i)));
    return keys;
  }

  String group() {
    return rig.name + "." + prefix;
  }

  /** The sum of the group's offsets. */
  long committed() {
    return Attempt.get(
            () -> admin.listConsumerGroupOffsets(group()).partitionsToOffsetAndMetadata().get())
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  void awaitCommitted(long sum) {
    Wait.until(Rig.PATIENCE, () -> committed() == sum, () -> "committed " + committed());
  }

  /** Waits until these, and no others, are streaming in one generation and owe nothing. */
  void awaitGroup(Daemon... members) {
    Wait.until(
        Rig.PATIENCE.multipliedBy(2),
        () -> {
          var group = admin.describeConsumerGroups(List.of(group())).all().get().get(group());
          return group.groupState() == org.apache.kafka.common.GroupState.STABLE
              && group.members().size() == members.length
              && Stream.of(members).allMatch(member -> member.get("/readyz").status() == 200);
        },
        () -> Stream.of(members).map(Daemon::log).collect(Collectors.joining("---\n")));
  }

  static double sweeps(Daemon... members) {
    return Stream.of(members).mapToDouble(member -> member.metric("unstale_sweeps_total")).sum();
  }

  @Override
  public void close() {
    rig.close();
  }
}
