package dev.unstale.bench.kafka;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes copies of records that the real connector wrote, with other ids and times, faster than a
 * connector on this machine could. Ten records share a transaction.
 */
final class Replay implements AutoCloseable {

  private static final int ROWS_PER_COMMIT = 10;
  private static final int SAMPLES = 3000;
  private static final int TICKS_PER_SECOND = 100;
  private static final Pattern VARIABLE = Pattern.compile("(?<=\"(id|txId|ts_us)\":)\\d+");

  private final Fleet fleet;
  private final String topic;
  private final Producer<String, String> producer;
  private final List<Sample> samples = new ArrayList<>();
  private int id;

  /** A record, cut where each of the {@code variables} has its value. */
  private record Sample(List<String> pieces, List<String> variables, int length) {}

  Replay(Fleet fleet, String prefix, String compression) {
    this.fleet = fleet;
    this.topic = Fleet.topic(prefix);
    this.producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", fleet.broker.address(), "compression.type", compression),
            new StringSerializer(),
            new StringSerializer());
    try (Consumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", fleet.broker.address()),
            new StringDeserializer(),
            new StringDeserializer())) {
      TopicPartition first = new TopicPartition(Fleet.topic(Churn.PREFIX), 0);
      consumer.assign(List.of(first));
      consumer.seek(first, 0);
      while (samples.size() < SAMPLES) {
        consumer
            .poll(Duration.ofMinutes(1))
            .forEach(
                record ->
                    addSample(
                        record
                            .value()
                            .replace("\"name\":\"" + Churn.PREFIX, "\"name\":\"" + prefix)));
      }
    }
    fleet.createTopic(prefix);
  }

  private void addSample(String record) {
    samples.add(
        new Sample(
            List.of(VARIABLE.split(record, -1)),
            VARIABLE.matcher(record).results().map(found -> found.group(1)).toList(),
            record.length()));
  }

  int recordBytes() {
    return samples.get(0).length();
  }

  /** Updates of the products from 1 up, all of them long visible by the time they are read. */
  void backlog(int changes) {
    id = 0;
    send(changes, Long.parseLong(fleet.database.query("SELECT txid_current()")));
    producer.flush();
  }

  /** Updates that have only just been committed, and so need both their passes. */
  void live(int perSecond, int seconds) throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = fleet.database.connect();
        PreparedStatement commit = connection.prepareStatement("SELECT txid_current()")) {
      for (long tick = 0; tick < (long) seconds * TICKS_PER_SECOND; tick++) {
        LockSupport.parkNanos(start + tick * 1_000_000_000 / TICKS_PER_SECOND - System.nanoTime());
        try (ResultSet row = commit.executeQuery()) {
          row.next();
          send(perSecond / TICKS_PER_SECOND, row.getLong(1));
        }
      }
    }
    producer.flush();
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // A lost record would keep a measurement from ending.
  private void send(int changes, long transaction) {
    long micros = System.currentTimeMillis() * 1000 + 1 - changes / ROWS_PER_COMMIT;
    for (int i = 0; i < changes; i++) {
      Sample sample = samples.get(id++ % samples.size());
      StringBuilder value = new StringBuilder(sample.length() + 32).append(sample.pieces().get(0));
      for (int piece = 1; piece < sample.pieces().size(); piece++) {
        value
            .append(
                switch (sample.variables().get(piece - 1)) {
                  case "id" -> id;
                  case "txId" -> transaction;
                  default -> micros + i / ROWS_PER_COMMIT;
                })
            .append(sample.pieces().get(piece));
      }
      producer.send(new ProducerRecord<>(topic, "{\"id\":" + id + "}", value.toString()));
    }
  }

  @Override
  public void close() {
    producer.close();
  }
}
