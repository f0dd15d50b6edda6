package dev.unstale.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.mapping.Row;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A row inside a pgoutput message. Its values stay bytes until a rule asks for one. */
final class Tuple implements Row {
  private static final int NULL = -1;
  private static final int ABSENT = -2;

  private final byte[] bytes;

  /** Two numbers a column: where its value starts, or one of the marks above, and where it ends. */
  private final int[] spans;

  private Tuple(byte[] bytes, int[] spans) {
    this.bytes = bytes;
    this.spans = spans;
  }

  /**
   * Reads a TupleData.
   *
   * @param old the same message's old row, which may hold a large value that an update left alone
   */
  static Tuple read(ByteBuffer message, @Nullable Tuple old) {
    int[] spans = new int[2 * message.getShort()];
    for (int i = 0; i < spans.length; i += 2) {
      byte kind = message.get();
      if (kind == 't') {
        int length = message.getInt();
        spans[i] = message.arrayOffset() + message.position();
        spans[i + 1] = spans[i] + length;
        message.position(message.position() + length);
      } else if (kind == 'n') {
        spans[i] = NULL;
      } else if (old == null) {
        spans[i] = ABSENT;
      } else {
        System.arraycopy(old.spans, i, spans, i, 2);
      }
    }
    return new Tuple(message.array(), spans);
  }

  /** This row with every column absent but the flagged ones. */
  Tuple only(BitSet columns) {
    int[] kept = spans.clone();
    for (int column = 0; 2 * column < kept.length; column++) {
      if (!columns.get(column)) {
        kept[2 * column] = ABSENT;
      }
    }
    return new Tuple(bytes, kept);
  }

  @Override
  public boolean has(int column) {
    return spans[2 * column] != ABSENT;
  }

  @Override
  public @Nullable String text(int column) {
    int start = spans[2 * column];
    return start == NULL ? null : new String(bytes, start, spans[2 * column + 1] - start, UTF_8);
  }

  @Override
  public boolean sameAs(Row other, int column) {
    int i = 2 * column;
    if (other instanceof Tuple that && spans[i] >= 0 && that.spans[i] >= 0) {
      return Arrays.equals(
          bytes, spans[i], spans[i + 1], that.bytes, that.spans[i], that.spans[i + 1]);
    }
    return Row.super.sameAs(other, column);
  }
}
