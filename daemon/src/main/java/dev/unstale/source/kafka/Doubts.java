package dev.unstale.source.kafka;

import java.util.ArrayList;
import java.util.List;

/**
 * The values of one record that rules have read, and that have a second reading: a default may
 * stand for NULL, and a UUID for a rotated one. Which reading holds is the one thing about the
 * record's rows that changes, and only between two deliveries of them.
 */
final class Doubts {
  private final List<Value> met = new ArrayList<>(0);
  private int chosen;

  /** Whether the record's converter writes defaults for NULL. */
  final boolean ofDefaults;

  private record Value(int column, String text) {}

  Doubts(boolean ofDefaults) {
    this.ofDefaults = ofDefaults;
  }

  int count() {
    return met.size();
  }

  /** Each bit gives one of the values its second reading, in the order in which they were met. */
  void choose(int bits) {
    chosen = bits;
  }

  /**
   * Notes a value that has a second reading, and says whether that is the one to take this time.
   */
  boolean takesSecond(int column, String text) {
    Value value = new Value(column, text);
    int index = met.indexOf(value);
    if (index < 0 && met.size() < Integer.SIZE - 2) {
      met.add(value);
    }
    return index >= 0 && (chosen >> index & 1) == 1;
  }
}
