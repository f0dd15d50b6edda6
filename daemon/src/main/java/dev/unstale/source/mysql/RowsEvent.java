package dev.unstale.source.mysql;

import dev.unstale.mapping.Operation;
import dev.unstale.mapping.Row;
import dev.unstale.mapping.RowChange;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Some rows of one table that one statement wrote, updated or deleted. */
final class RowsEvent {
  private static final int NULL = -1;
  private static final int ABSENT = -2;
  private static final int PARTIAL_UPDATE = 39;
  private static final int FIRST_COMPRESSED = 166;

  /** Each family has a write, an update and a delete, in that order. The later ones have extras. */
  private static final List<Integer> FAMILIES =
      List.of(23, FIRST_COMPRESSED, 30, FIRST_COMPRESSED + 3);

  private static final List<Operation> OPERATIONS =
      List.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE);

  private final int type;
  private final ByteBuffer event;
  private final long tableNumber;

  RowsEvent(int type, ByteBuffer event) {
    this.type = type;
    this.event = event;
    this.tableNumber = Bytes.little(event, 6);
  }

  static boolean isOne(int type) {
    return type == PARTIAL_UPDATE || family(type) >= 0;
  }

  private static int family(int type) {
    for (int i = 0; i < FAMILIES.size(); i++) {
      if (type >= FAMILIES.get(i) && type < FAMILIES.get(i) + OPERATIONS.size()) {
        return i;
      }
    }
    return -1;
  }

  long tableNumber() {
    return tableNumber;
  }

  int size() {
    return event.limit();
  }

  /** Reads the rows, once. Throws IllegalArgumentException or the like if they do not fit. */
  void forEach(Layout layout, Consumer<RowChange> each) {
    Operation operation =
        type == PARTIAL_UPDATE
            ? Operation.UPDATE
            : OPERATIONS.get(type - FAMILIES.get(family(type)));
    event.getShort();
    if (type == PARTIAL_UPDATE || family(type) >= 2) {
      Bytes.skip(event, Short.toUnsignedInt(event.getShort()) - Short.BYTES);
    }
    List<Cell> cells = layout.cells();
    if (Bytes.packed(event) != cells.size()) {
      throw new IllegalArgumentException("other columns than were described");
    }
    BitSet first = columns(cells.size());
    BitSet second = operation == Operation.UPDATE ? columns(cells.size()) : first;
    ByteBuffer rows = type >= FIRST_COMPRESSED ? Bytes.inflate(event) : event;
    while (rows.hasRemaining()) {
      Image one = read(rows, cells, first, null);
      each.accept(
          switch (operation) {
            case INSERT -> new RowChange(operation, null, one);
            case UPDATE -> new RowChange(operation, one, read(rows, cells, second, one));
            case DELETE -> new RowChange(operation, one, null);
          });
    }
  }

  private BitSet columns(int count) {
    int length = (count + 7) / 8;
    return BitSet.valueOf(ByteBuffer.wrap(Bytes.of(event), Bytes.skip(event, length), length))
        .get(0, count);
  }

  /** A column that an update's new row leaves out has not changed. */
  private Image read(ByteBuffer rows, List<Cell> cells, BitSet logged, @Nullable Image old) {
    byte[] bytes = Bytes.of(rows);
    int partial = -1;
    if (type == PARTIAL_UPDATE && old != null && (Bytes.packed(rows) & 1) == 1) {
      partial = Bytes.skip(rows, (int) (cells.stream().filter(Cell::isJson).count() + 7) / 8);
    }
    int nulls = Bytes.skip(rows, (logged.cardinality() + 7) / 8);
    int[] starts = new int[cells.size()];
    int at = rows.position();
    for (int column = 0, index = 0, json = 0; column < starts.length; column++) {
      Cell cell = cells.get(column);
      // Such a column holds the steps from the old value to the new, not the value.
      boolean steps = partial >= 0 && cell.isJson() && Bytes.bit(bytes, partial, json++);
      if (!logged.get(column)) {
        starts[column] = old == null ? ABSENT : old.starts[column];
      } else if (Bytes.bit(bytes, nulls, index++)) {
        starts[column] = NULL;
      } else {
        starts[column] = steps || !cell.isReadable() ? ABSENT : at;
        at += cell.length(bytes, at);
      }
    }
    rows.position(at);
    return new Image(bytes, starts, cells);
  }

  /** A row inside the event. Its values stay bytes until a rule asks for one. */
  private static final class Image implements Row {
    private final byte[] bytes;
    private final int[] starts;
    private final List<Cell> cells;

    Image(byte[] bytes, int[] starts, List<Cell> cells) {
      this.bytes = bytes;
      this.starts = starts;
      this.cells = cells;
    }

    @Override
    public boolean has(int column) {
      return starts[column] != ABSENT;
    }

    @Override
    public @Nullable String text(int column) {
      return starts[column] == NULL ? null : cells.get(column).text(bytes, starts[column]);
    }

    @Override
    public boolean sameAs(Row other, int column) {
      if (other instanceof Image that && starts[column] >= 0 && that.starts[column] >= 0) {
        Cell cell = cells.get(column);
        int one = starts[column];
        int two = that.starts[column];
        return Arrays.equals(
            bytes,
            one,
            one + cell.length(bytes, one),
            that.bytes,
            two,
            two + cell.length(that.bytes, two));
      }
      return Row.super.sameAs(other, column);
    }
  }
}
