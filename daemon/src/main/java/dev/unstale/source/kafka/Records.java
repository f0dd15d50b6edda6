package dev.unstale.source.kafka;

import static java.util.Objects.requireNonNull;

import dev.unstale.source.CapturedTable;
import dev.unstale.source.ChangeListener;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.Received;
import dev.unstale.source.Spot;
import dev.unstale.source.Transaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Turns the consumer's records into calls of the listener, on the reader's thread. No record stops
 * it: what it cannot read becomes a sweep. Any thread may ask how far it has come.
 */
final class Records {
  private final Tables tables;
  private final ChangeListener listener;
  private final Set<String> compacted;
  private final RowChanges rows;
  private final Shapes shapes;
  private final Map<TopicPartition, Part> parts = new HashMap<>();
  private final Map<Part, Long> next;

  private @Nullable Transaction transaction;
  private Spot received = Received.now().position();
  private @Nullable String gap;
  private long newest;
  private volatile long newestCommitMicros;
  private volatile Offsets position;

  /**
   * {@code compacted} are the topics in which a missing offset may be a change that was dropped.
   */
  Records(Tables tables, ChangeListener listener, Offsets start, Set<String> compacted) {
    this.tables = tables;
    this.listener = listener;
    this.compacted = compacted;
    this.rows = new RowChanges(listener);
    this.shapes = new Shapes(tables);
    this.position = start;
    this.next = new HashMap<>(start.next());
    next.keySet().forEach(this::follow);
  }

  /** Expects records of this partition too, and returns the offset to read next. */
  long follow(Part part) {
    parts.put(part.inKafka(), part);
    return position.at(part);
  }

  Offsets position() {
    return position;
  }

  /** When the newest change read so far was committed, in the catalog's own database. */
  long newestCommitMicros() {
    return newestCommitMicros;
  }

  void deliver(ConsumerRecords<ByteBuffer, ByteBuffer> polled) {
    if (polled.nextOffsets().isEmpty()) {
      return;
    }

    for (TopicPartition partition : polled.nextOffsets().keySet()) {
      long expected = position.at(requireNonNull(parts.get(partition)));
      received = new Received(System.nanoTime(), partition.toString(), expected);
      transaction = null;
      for (ConsumerRecord<ByteBuffer, ByteBuffer> record : polled.records(partition)) {
        expected++;
        if (record.value() != null) {
          deliver(record);
        }
      }
      if (requireNonNull(polled.nextOffsets().get(partition)).offset() > expected
          && compacted.contains(partition.topic())) {
        unknown(partition.topic(), "may have been compacted away before they were read");
      }
    }

    polled
        .nextOffsets()
        .forEach((partition, at) -> next.put(requireNonNull(parts.get(partition)), at.offset()));
    commit();
  }

  /** Passes over an offset that the consumer itself cannot read. */
  void skip(TopicPartition partition, long offset) {
    unknown(partition.topic(), "are damaged");
    next.put(requireNonNull(parts.get(partition)), offset + 1);
    commit();
  }

  private void commit() {
    if (gap != null) {
      listener.gap(gap, Received.now());
      gap = null;
    }
    Offsets end = new Offsets(next);
    listener.commit(end);
    position = end;
    newestCommitMicros = newest;
  }

  private void deliver(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    try {
      Shape shape = shapes.read(record.topic(), record.value());
      if (shape.kind != Shape.Kind.SKIPPED && shape.kind != Shape.Kind.SCHEMA_SNAPSHOT) {
        begin(shape);
      }
      switch (shape.kind) {
        case SKIPPED, MESSAGE -> {}
        case SCHEMA_SNAPSHOT -> gap = "the connector has started anew";
        case DDL -> statement(shape);
        case TRUNCATE -> shapes.capture().unknown(shape.table, "its table was truncated", listener);
        case INSERT, UPDATE, DELETE -> rows.deliver(shapes, shape, record.headers());
      }
    } catch (IOException e) {
      unknown(record.topic(), "are not Debezium's envelopes in JSON");
    }
  }

  private void statement(Shape shape) throws IOException {
    int from = shapes.holes[2 * shape.ddl];
    if (shapes.bytes[from] == '"') {
      String ddl = JsonText.string(shapes.bytes, from, shapes.holes[2 * shape.ddl + 1]);
      shapes.capture().statement(shape.database, ddl, listener);
    }
  }

  private void begin(Shape shape) {
    long id = JsonText.wholeNumber(shapes.bytes, shapes.holes, shape.transactionId, Received.NO_ID);
    long at = JsonText.wholeNumber(shapes.bytes, shapes.holes, shape.micros, 0);
    at = at == 0 ? 1000 * JsonText.wholeNumber(shapes.bytes, shapes.holes, shape.millis, 0) : at;
    if (transaction == null || id != transaction.id() || at != transaction.committedAtMicros()) {
      // MariaDB, and MySQL without GTIDs, log whole seconds.
      transaction = new Transaction(id, received, at, at % 1_000_000 != 0);
      listener.begin(transaction);
      newest = shape.own ? Math.max(newest, at) : newest;
    }
  }

  private void unknown(String topic, String what) {
    String cause = "records of the topic " + topic + " " + what;
    Optional<CapturedTable> table = tables.ofTopic(topic);
    if (table.isEmpty()) {
      gap = cause;
    } else {
      transaction = null;
      listener.begin(Received.now());
      shapes.capture().unknown(new LoggedTable(table.get().id(), List.of()), cause, listener);
    }
  }
}
