package dev.unstale.source.kafka;

import dev.unstale.source.Capture;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds each record's shape among those that its topic has had, and parses it only if it has a new
 * one. It then describes that record, until the next.
 */
final class Shapes {
  private static final int MAX_PER_TOPIC = 64;

  private final Tables tables;
  private final Map<String, List<Shape>> byTopic = new HashMap<>();
  private Capture capture;

  /** The last record's bytes, and where its holes are in them. */
  byte[] bytes = {};

  int[] holes = {};

  Shapes(Tables tables) {
    this.tables = tables;
    this.capture = tables.capture();
  }

  /** The reading of the catalog that the last shape is no older than. */
  Capture capture() {
    return capture;
  }

  /** Throws IOException if the record is none of Debezium's envelopes. */
  @SuppressWarnings({
    "ReferenceEquality", // Each reading of the catalog is one object.
    "ByteBufferBackingArray" // The consumer's buffers are on the heap.
  })
  Shape read(String topic, ByteBuffer record) throws IOException {
    if (capture != tables.capture()) {
      capture = tables.capture();
      byTopic.clear();
    }
    bytes = record.array();
    int from = record.arrayOffset() + record.position();

    int to = from + record.remaining();
    if (to - from < Long.BYTES) {
      throw new IOException("too short");
    }
    List<Shape> known = byTopic.computeIfAbsent(topic, first -> new ArrayList<>());
    for (int i = 0; i < known.size(); i++) {
      int[] found = known.get(i).stencil.match(bytes, from, to);
      if (found != null) {
        holes = found;
        if (i > 0) {
          known.add(0, known.remove(i));
        }
        return known.get(0);
      }
    }
    Envelope envelope = new Envelope(bytes, from, to);
    holes = envelope.holes();
    known.add(0, new Shape(envelope, new Stencil(bytes, from, to, holes), tables));
    if (known.size() > MAX_PER_TOPIC) {
      known.remove(MAX_PER_TOPIC);
    }
    return known.get(0);
  }
}
