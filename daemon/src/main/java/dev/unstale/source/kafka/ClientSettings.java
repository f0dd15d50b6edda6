package dev.unstale.source.kafka;

import dev.unstale.mapping.Spelling;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/**
 * The properties of Kafka's clients: the daemon's defaults, then the user's, then the fixed ones.
 */
record ClientSettings(String servers, String defaultGroup, Map<String, String> given) {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "client.id", "unstale",
          "metric.reporters", "",
          "enable.metrics.push", "false",
          "default.api.timeout.ms", "10000");

  private static final Map<String, String> CONSUMER_DEFAULTS =
      Map.of(
          // The least that a broker allows by default. A dead member's partitions wait this long.
          "session.timeout.ms", "6000",
          "heartbeat.interval.ms", "500",
          "max.poll.interval.ms", "30000",
          // A new topic or partition waits this long.
          "metadata.max.age.ms", "2000",
          "max.poll.records", "2000",
          "fetch.max.bytes", "1048576",
          "receive.buffer.bytes", "-1");

  /** The guarantees rest on these. */
  private static final Map<String, String> FIXED =
      Map.of(
          "enable.auto.commit", "false",
          "auto.offset.reset", "none",
          "allow.auto.create.topics", "false",
          "group.protocol", "classic",
          "partition.assignment.strategy", Seating.class.getName());

  private static final Set<String> NOT_TO_GIVE =
      Set.of("bootstrap.servers", "group.instance.id", "key.deserializer", "value.deserializer");

  static Map<String, String> read(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Set<String> known = new TreeSet<>(ConsumerConfig.configNames());
    known.addAll(AdminClientConfig.configNames());
    Map<String, String> given = new TreeMap<>();
    for (String name : properties.stringPropertyNames()) {
      if (FIXED.containsKey(name) || NOT_TO_GIVE.contains(name)) {
        throw new IllegalArgumentException(name + " is for the daemon to set; remove it");
      }
      // Login modules and other plug-ins have properties of their own.
      String hint = known.contains(name) ? "" : Spelling.suggest(name, known);
      if (!hint.isEmpty()) {
        throw new IllegalArgumentException("Kafka has no property \"" + name + "\"" + hint);
      }
      given.put(name, properties.getProperty(name));
    }
    return given;
  }

  String group() {
    return given.getOrDefault("group.id", defaultGroup);
  }

  Map<String, Object> ofAdmin() {
    return over(Map.of("request.timeout.ms", "5000"));
  }

  /** For a consumer outside any group. */
  Map<String, Object> ofConsumer() {
    Map<String, Object> all = over(CONSUMER_DEFAULTS);
    all.putAll(FIXED);
    all.remove("group.id");
    return all;
  }

  private Map<String, Object> over(Map<String, String> defaults) {
    Map<String, Object> all = new HashMap<>(DEFAULTS);
    all.putAll(defaults);
    all.putAll(given);
    all.put("bootstrap.servers", servers);
    return all;
  }

  /** Leaves out the user's properties, which hold passwords. */
  @Override
  public String toString() {
    return servers;
  }
}
