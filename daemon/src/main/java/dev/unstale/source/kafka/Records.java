package dev.unstale.source.kafka;

import static java.util.Objects.requireNonNull;

import dev.unstale.source.Capture;
import dev.unstale.source.CapturedTable;
import dev.unstale.source.ChangeListener;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.Received;
import dev.unstale.source.Transaction;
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
  private static final int MAX_SHAPES = 5000;
  private static final Transaction NONE =
      new Transaction(Received.NO_ID, new Received(0, "", 0), -1, false);

  private final Tables tables;
  private final ChangeListener listener;
  private final Set<String> compacted;
  private final RowChanges rows;
  private final Envelope envelope = new Envelope();
  private final Map<TopicPartition, Part> parts = new HashMap<>();
  private final Map<Part, Long> next;
  private final Map<List<ByteBuffer>, Shape> shapes = new HashMap<>();
  private final Map<String, Shape> lastShapes = new HashMap<>();
  private Capture capture;
  private Transaction transaction = NONE;
  private long receivedAt;
  private String place = "";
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
    this.capture = tables.capture();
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
    receivedAt = System.nanoTime();
    for (TopicPartition partition : polled.partitions()) {
      place = partition.toString();
      transaction = NONE;
      long expected = position.at(requireNonNull(parts.get(partition)));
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
    if (gap != null) {
      listener.gap(gap, Received.now());
      gap = null;
    }
    polled
        .nextOffsets()
        .forEach((partition, at) -> next.put(requireNonNull(parts.get(partition)), at.offset()));
    Offsets end = new Offsets(next);
    listener.commit(end);
    position = end;
    newestCommitMicros = newest;
  }

  private void deliver(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    Shape shape;
    try {
      envelope.read(record.value());
      if (envelope.operation == 'r' || envelope.fromSnapshot || envelope.empty) {
        return;
      }
      shape = shapeOf(record.topic());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      unknown(record.topic(), "are not Debezium's envelopes in JSON");
      return;
    }
    begin(shape, record.offset());
    String ddl = envelope.ddl;
    if (ddl != null) {
      capture.statement(envelope.source("db"), ddl, listener);
    } else if (envelope.operation == 't') {
      capture.unknown(shape.table, "its table was truncated", listener);
    } else if (envelope.operation != 'm') {
      rows.deliver(envelope, shape, record.headers(), capture);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Each reading of the catalog is one object.
  private Shape shapeOf(String topic) {
    if (capture != tables.capture() || shapes.size() >= MAX_SHAPES) {
      capture = tables.capture();
      shapes.clear();
      lastShapes.clear();
    }
    Shape shape = lastShapes.get(topic);
    if (shape == null || !shape.fits(envelope)) {
      shape = shapes.computeIfAbsent(Shape.keyOf(envelope), key -> new Shape(envelope, tables));
      JsonCursor.require(shape.fits(envelope));
      lastShapes.put(topic, shape);
    }
    JsonCursor.require(
        envelope.ddl != null
            || envelope.operation == 'm'
            || (envelope.operation != 0 && shape.named));
    return shape;
  }

  private void begin(Shape shape, long offset) {
    long id = shape.own ? envelope.transactionId : Received.NO_ID;
    long at = envelope.committedAtMicros;
    if (id != transaction.id() || at != transaction.committedAtMicros()) {
      // MariaDB, and MySQL without GTIDs, log whole seconds.
      transaction =
          new Transaction(id, new Received(receivedAt, place, offset), at, at % 1_000_000 != 0);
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
      transaction = NONE;
      listener.begin(Received.now());
      capture.unknown(new LoggedTable(table.get().id(), List.of()), cause, listener);
    }
  }
}
