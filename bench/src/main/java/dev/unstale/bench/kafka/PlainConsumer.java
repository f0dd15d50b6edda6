package dev.unstale.bench.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unstale.bench.Rule;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The baseline: BROKER CACHE_URL NODES TOPIC. It parses each record into a tree and pipelines an
 * UNLINK for each key, with one flush a poll. It reads the next poll while the cache answers the
 * last, and has no second pass.
 */
public final class PlainConsumer {
  private PlainConsumer() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments[2].equals("1")) {
      var connection = RedisClient.create(arguments[1]).connect();
      run(arguments[0], arguments[3], connection, connection.async());
    } else {
      var connection = RedisClusterClient.create(arguments[1]).connect();
      // A node's connection is opened by its first command, and would miss that command's flush.
      IntStream.range(0, 100).forEach(i -> connection.sync().exists("warm:" + i));
      run(arguments[0], arguments[3], connection, connection.async());
    }
  }

  private static void run(
      String broker,
      String topic,
      StatefulConnection<?, ?> connection,
      RedisClusterAsyncCommands<String, String> cache)
      throws IOException {
    connection.setAutoFlushCommands(false);
    ObjectMapper json = new ObjectMapper();
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            broker,
            "group.id",
            UUID.randomUUID().toString(),
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            2000,
            "receive.buffer.bytes",
            -1);
    try (Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.subscribe(List.of(topic));
      List<CompletableFuture<Long>> unanswered = List.of();
      while (true) {
        List<CompletableFuture<Long>> sent = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
          JsonNode envelope = json.readTree(record.value());
          String before = envelope.path("before").path("id").asText();
          String after = envelope.path("after").path("id").asText();
          sent.add(cache.unlink(Rule.rowKey(after)).toCompletableFuture());
          if (!before.equals(after)) {
            sent.add(cache.unlink(Rule.rowKey(before)).toCompletableFuture());
          }
        }
        connection.flushCommands();
        unanswered.forEach(CompletableFuture::join);
        unanswered = sent;
      }
    }
  }
}
