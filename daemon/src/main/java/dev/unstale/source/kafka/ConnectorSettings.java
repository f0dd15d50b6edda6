package dev.unstale.source.kafka;

import dev.unstale.source.Capture;
import java.util.LinkedHashMap;
import java.util.Map;

/** The configuration of a Debezium connector whose records give every key exactly. */
final class ConnectorSettings {
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

  private ConnectorSettings() {}

  static Map<String, String> of(Capture capture, String prefix, String servers) {
    Map<String, String> settings = new LinkedHashMap<>(capture.connector(prefix));
    settings.put("database.password", "${env:DATABASE_PASSWORD}");
    settings.put("topic.prefix", prefix);
    if (settings.containsKey("schema.history.internal.kafka.topic")) {
      settings.put("schema.history.internal.kafka.bootstrap.servers", servers);
    }
    settings.put("snapshot.mode", "no_data");
    settings.put("skipped.operations", "none");
    settings.put("decimal.handling.mode", "string");
    settings.put("tombstones.on.delete", "false");
    settings.put("extended.headers.enabled", "false");
    settings.put("poll.interval.ms", "10");
    settings.put("producer.override.compression.type", "lz4");
    settings.put("key.converter", JSON);
    settings.put("key.converter.schemas.enable", "false");
    settings.put("value.converter", JSON);
    settings.put("value.converter.schemas.enable", Boolean.toString(needsSchemas(capture)));
    settings.put("value.converter.replace.null.with.default", "false");
    settings.put("topic.creation.default.partitions", "12");
    settings.put("topic.creation.default.replication.factor", "-1");
    settings.put("topic.creation.default.cleanup.policy", "delete");
    return settings;
  }

  /** Schemas make a record several times larger. */
  private static boolean needsSchemas(Capture capture) {
    return capture.tables().stream()
        .flatMap(table -> table.columns().values().stream())
        .anyMatch(Decimals::canPassForBase64);
  }
}
