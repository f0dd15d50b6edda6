package dev.unstale.bench.kafka;

import dev.unstale.bench.Dialect;
import dev.unstale.bench.Engine;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Kafka;
import dev.unstale.testkit.SqlDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A database with the products, a broker, and the daemons that can be started on them. */
final class Fleet implements AutoCloseable {
  static final int PARTITIONS = 12;

  /** Each change names a key that no other does, so that no miss is hidden. */
  private static final String MAPPINGS = "tables: {products: {unlink: 'product:${id}'}}";

  final Dialect dialect = Engine.POSTGRESQL.dialect();
  final SqlDatabase database = dialect.startForSpeed();
  final Kafka broker = Kafka.startForLoad();
  private final Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()));

  static String topic(String prefix) {
    return prefix + ".public.products";
  }

  void createTopic(String prefix) {
    NewTopic topic = new NewTopic(topic(prefix), PARTITIONS, (short) 1);
    Attempt.get(() -> admin.createTopics(List.of(topic)).all().get());
  }

  /** Its name is the prefix too. */
  Daemon daemon(String prefix, String cacheUrl) {
    return Daemon.of(
        broker.url(prefix), cacheUrl, MAPPINGS, "--catalog", database.url(), "--name", prefix);
  }

  /** How many records the products' topic has had. */
  long produced(String prefix) {
    Map<TopicPartition, OffsetSpec> ends =
        IntStream.range(0, PARTITIONS)
            .boxed()
            .collect(
                Collectors.toMap(
                    i -> new TopicPartition(topic(prefix), i), i -> OffsetSpec.latest()));
    return Attempt.get(() -> admin.listOffsets(ends).all().get()).values().stream()
        .mapToLong(end -> end.offset())
        .sum();
  }

  /** How many of them its daemons are done with. */
  long committed(String prefix) {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        Attempt.get(
            () ->
                admin
                    .listConsumerGroupOffsets(prefix + "." + prefix)
                    .partitionsToOffsetAndMetadata()
                    .get());
    return offsets.entrySet().stream()
        .filter(each -> each.getKey().topic().equals(topic(prefix)))
        .mapToLong(each -> each.getValue().offset())
        .sum();
  }

  @Override
  public void close() {
    admin.close();
    broker.close();
    database.close();
  }
}
