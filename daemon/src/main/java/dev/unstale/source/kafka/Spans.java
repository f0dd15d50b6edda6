package dev.unstale.source.kafka;

import java.util.Arrays;

/** A growing list of places in a record's bytes. */
final class Spans {
  private int[] bounds = new int[32];
  private int length;

  void clear() {
    length = 0;
  }

  void add(int from, int to) {
    if (length == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * length);
    }
    bounds[length++] = from;
    bounds[length++] = to;
  }

  int size() {
    return length / 2;
  }

  int from(int index) {
    return bounds[2 * index];
  }

  int to(int index) {
    return bounds[2 * index + 1];
  }

  /** Two numbers a place. */
  int[] toArray() {
    return Arrays.copyOf(bounds, length);
  }

  /** What stands at these places, one after another. */
  byte[] join(byte[] bytes) {
    java.io.ByteArrayOutputStream joined = new java.io.ByteArrayOutputStream();
    for (int i = 0; i < length; i += 2) {
      joined.write(bytes, bounds[i], bounds[i + 1] - bounds[i]);
    }
    return joined.toByteArray();
  }

  /** Whether {@link #join} would give this. */
  boolean joinTo(byte[] joined, byte[] bytes) {
    int at = 0;
    for (int i = 0; i < length; i += 2) {
      for (int place = bounds[i]; place < bounds[i + 1]; place++) {
        if (at == joined.length || joined[at++] != bytes[place]) {
          return false;
        }
      }
    }
    return at == joined.length;
  }
}
