package dev.unstale.bench.baseline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unstale.bench.Engine;
import dev.unstale.bench.Rule;
import dev.unstale.testkit.Attempt;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.util.List;
import java.util.Properties;

/** Debezium Embedded as its manual shows it: defaults, JSON, and one UNLINK per event. */
final class Stock {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Stock() {}

  static void run(Engine engine, Rule rule, int databasePort, Batch batch) {
    DebeziumEngine.create(Json.class)
        .using(settings(engine, databasePort))
        .using((success, message, failure) -> Baseline.exit(message))
        .notifying(
            event -> {
              if (event.value() != null) {
                add(rule, Attempt.get(() -> JSON.readTree(event.value())).path("payload"), batch);
                batch.send().join();
              }
            })
        .build()
        .run();
  }

  private static void add(Rule rule, JsonNode change, Batch batch) {
    for (JsonNode row : List.of(change.path("before"), change.path("after"))) {
      if (row.isObject()) {
        batch.add(row.path(rule.keyColumn()).asText(), row.path(rule.column()).asText());
      }
    }
  }

  /** The least that makes the engine stream this table. */
  static Properties settings(Engine engine, int databasePort) {
    var settings = new Properties();
    settings.setProperty("name", Baseline.NAME);
    settings.setProperty("topic.prefix", Baseline.NAME);
    settings.setProperty("snapshot.mode", "no_data");
    settings.setProperty("offset.storage.file.filename", "offsets");
    settings.setProperty("database.hostname", "127.0.0.1");
    settings.setProperty("database.port", String.valueOf(databasePort));
    if (engine == Engine.POSTGRESQL) {
      settings.setProperty("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
      settings.setProperty("slot.name", Baseline.NAME);
      settings.setProperty("publication.name", Baseline.NAME);
      settings.setProperty("plugin.name", "pgoutput");
      settings.setProperty("database.user", "postgres");
      settings.setProperty("database.dbname", "postgres");
    } else {
      settings.setProperty(
          "connector.class",
          "io.debezium.connector."
              + (engine == Engine.MYSQL ? "mysql.MySqlConnector" : "mariadb.MariaDbConnector"));
      settings.setProperty("database.user", "root");
      settings.setProperty("database.password", "");
      settings.setProperty("database.server.id", "7");
      settings.setProperty("database.include.list", "shop");
      settings.setProperty("include.schema.changes", "false");
      settings.setProperty(
          "schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
      settings.setProperty("schema.history.internal.file.filename", "history");
    }
    return settings;
  }
}
