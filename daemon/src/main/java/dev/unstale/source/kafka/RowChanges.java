package dev.unstale.source.kafka;

import dev.unstale.mapping.Operation;
import dev.unstale.mapping.Row;
import dev.unstale.mapping.RowChange;
import dev.unstale.mapping.TextRow;
import dev.unstale.source.Capture;
import dev.unstale.source.ChangeListener;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Makes of an envelope's two rows the change that the database logged, and no more than that. */
final class RowChanges {
  private static final Row UNLOGGED = new TextRow(List.of());
  private static final BitSet NO_COLUMNS = new BitSet();
  private static final int MAX_VARIANTS = 64;

  private final ChangeListener listener;

  RowChanges(ChangeListener listener) {
    this.listener = listener;
  }

  void deliver(Shapes record, Shape shape, Headers headers) {
    Capture capture = record.capture();
    Doubts doubts = shape.doubtful ? new Doubts(shape.defaultsForNulls) : null;
    JsonRow before = JsonRow.of(record, shape.before, shape, shape.identity, doubts);
    JsonRow after = JsonRow.of(record, shape.after, shape, null, doubts);
    RowChange change = changeOf(before, after, shape, headers);
    if (change == null) {
      capture.unknown(shape.table, "a record lacks its row", listener);
      return;
    }
    listener.change(shape.table, change);
    if (shape.kind == Shape.Kind.DELETE && change.operation() == Operation.UPDATE) {
      capture.cascade(shape.table, new RowChange(Operation.UPDATE, before, UNLOGGED), listener);
    } else if (shape.kind != Shape.Kind.INSERT) {
      capture.cascade(shape.table, change, listener);
    }
    if (doubts != null) {
      deliverVariants(shape, change, doubts, capture);
    }
  }

  /**
   * Debezium splits a change of the primary key into a delete and an insert, which may be in
   * different partitions. Each half counts as an update in which any column may have changed.
   */
  private static @Nullable RowChange changeOf(
      @Nullable JsonRow before, @Nullable JsonRow after, Shape shape, Headers headers) {
    if (shape.kind == Shape.Kind.DELETE && before != null) {
      return headers.lastHeader("__debezium.newkey") == null
          ? new RowChange(Operation.DELETE, before, null)
          : new RowChange(Operation.UPDATE, before.unlikeAny(), before);
    }
    if (shape.kind == Shape.Kind.INSERT && after != null) {
      return headers.lastHeader("__debezium.oldkey") == null
          ? new RowChange(Operation.INSERT, null, after)
          : new RowChange(Operation.UPDATE, after.unlikeAny(), after);
    }
    if (shape.kind == Shape.Kind.UPDATE && after != null) {
      // No old row means that the identity's columns did not change.
      return new RowChange(
          Operation.UPDATE,
          before == null
              ? after.only(Objects.requireNonNullElse(shape.identity, NO_COLUMNS))
              : before,
          after);
    }
    return null;
  }

  /** Delivers it again for each other combination of readings of the values that rules read. */
  private void deliverVariants(Shape shape, RowChange change, Doubts doubts, Capture capture) {
    for (int variant = 1; variant < 1 << doubts.count(); variant++) {
      if (variant == MAX_VARIANTS) {
        capture.unknown(shape.table, "too many of a record's values have two readings", listener);
        return;
      }
      doubts.choose(variant);
      listener.change(shape.table, change);
    }
  }
}
