package dev.unstale.mapping;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which of its table's columns a rule reads. Each has a bit, so that an update is compared once and
 * each action can tell whether its own columns moved. The columns past the 63rd share the last bit.
 */
final class Usage {
  private final List<Column> columns;
  private final int[] read;
  private final int[] watched;
  private final long[] actionBits;
  private final boolean needsOldRow;

  /** Takes the columns that each action reads, that the condition and lookup do, and "changed". */
  Usage(
      List<Column> columns,
      Set<Operation> operations,
      List<int[]> ofActions,
      int[] others,
      int[] changed) {
    this.columns = columns;
    this.read =
        IntStream.concat(ofActions.stream().flatMapToInt(Arrays::stream), Arrays.stream(others))
            .distinct()
            .sorted()
            .toArray();
    this.watched = operations.contains(Operation.UPDATE) ? changed : new int[0];
    this.actionBits = ofActions.stream().mapToLong(this::bits).toArray();
    this.needsOldRow = !operations.equals(Set.of(Operation.INSERT));
  }

  int width() {
    return columns.size();
  }

  Set<String> columns() {
    var names = new LinkedHashSet<String>();
    IntStream.concat(Arrays.stream(read), Arrays.stream(watched))
        .sorted()
        .forEach(column -> names.add(columns.get(column).name()));
    return Collections.unmodifiableSet(names);
  }

  Set<String> oldColumns() {
    return needsOldRow ? columns() : Set.of();
  }

  /** The bits of the columns that are read and are not known to be the same in both rows. */
  long differences(Row before, Row after) {
    long bits = 0;
    for (int i = 0; i < read.length; i++) {
      if (!before.sameAs(after, read[i])) {
        bits |= bit(i);
      }
    }
    return bits;
  }

  /** Whether "changed" lets an update count in which no column that is read has moved. */
  boolean countsAnyway(Row before, Row after) {
    for (int column : watched) {
      if (!before.sameAs(after, column)) {
        return true;
      }
    }
    return watched.length == 0;
  }

  boolean affects(long differences, int action) {
    return (differences & actionBits[action]) != 0;
  }

  private long bits(int[] columns) {
    long bits = 0;
    for (int column : columns) {
      bits |= bit(Arrays.binarySearch(read, column));
    }
    return bits;
  }

  private static long bit(int position) {
    return 1L << Math.min(position, 63);
  }
}
