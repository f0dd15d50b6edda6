package dev.unstale.bench.baseline;

import dev.unstale.bench.Engine;
import dev.unstale.bench.Rule;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import java.util.Properties;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Debezium Embedded with the best that settings alone can do, and one UNLINK per batch. */
final class Tuned {
  private Tuned() {}

  static void run(Engine engine, Rule rule, int databasePort, Batch batch) {
    DebeziumEngine.create(Connect.class)
        .using(settings(engine, rule, databasePort))
        .using((success, message, failure) -> Baseline.exit(message))
        .notifying(
            (events, committer) -> {
              for (var event : events) {
                if (event.value().value() instanceof Struct change) {
                  add(rule, change.getStruct("before"), batch);
                  add(rule, change.getStruct("after"), batch);
                }
              }
              // The offset moves only after the cache has answered.
              batch.send().join();
              if (!events.isEmpty()) {
                committer.markProcessed(events.get(events.size() - 1));
              }
              committer.markBatchFinished();
            })
        .build()
        .run();
  }

  private static void add(Rule rule, @Nullable Struct row, Batch batch) {
    if (row != null) {
      batch.add(row.get(rule.keyColumn()), row.get(rule.column()));
    }
  }

  private static Properties settings(Engine engine, Rule rule, int databasePort) {
    Properties settings = Stock.settings(engine, databasePort);
    settings.setProperty("poll.interval.ms", "1");
    settings.setProperty("max.batch.size", "4096");
    settings.setProperty("max.queue.size", "16384");
    settings.setProperty("record.processing.threads", "1");
    settings.setProperty(
        "column.include.list", ".*\\.products.(" + rule.keyColumn() + "|" + rule.column() + ")");
    settings.setProperty("extended.headers.enabled", "false");
    settings.setProperty("statistics.metrics.enabled", "false");
    settings.setProperty("tombstones.on.delete", "false");
    if (engine == Engine.POSTGRESQL) {
      // The slot is the truth.
      settings.setProperty(
          "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
    }
    settings.setProperty("offset.flush.interval.ms", "1000");
    // A failure ends the process, for a supervisor to start again. That recovers sooner than the
    // engine's retries.
    settings.setProperty("errors.max.retries", "0");
    return settings;
  }
}
