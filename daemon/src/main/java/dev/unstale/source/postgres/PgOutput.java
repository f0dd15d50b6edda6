package dev.unstale.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Operation;
import dev.unstale.mapping.RowChange;
import dev.unstale.source.ChangeListener;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.Transaction;
import dev.unstale.source.debezium.MessageHandler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads version 1 of the pgoutput protocol, on the reader's thread.
 *
 * <p>The slot starts at or before the position to resume from. The transactions in between are read
 * but not delivered: the last of them must be the very commit that the position names, or the
 * database has been put back to an earlier state and written anew.
 */
final class PgOutput implements MessageHandler {
  private static final long EPOCH_2000_MICROS = 946_684_800_000_000L;

  private final ChangeListener listener;
  private final String heartbeatPrefix;
  private final Map<Integer, Described> tables = new HashMap<>();
  private final Lsn resumeFrom;
  private volatile boolean resumed;
  private volatile long lastHeard;
  private long heard;
  private boolean flowing;

  /** {@code identity} flags the columns whose old values are logged when the whole row is not. */
  private record Described(LoggedTable table, BitSet identity) {}

  /** {@code resumed} says that the slot starts exactly at {@code resumeFrom}. */
  PgOutput(ChangeListener listener, String heartbeatPrefix, Lsn resumeFrom, boolean resumed) {
    this.listener = listener;
    this.heartbeatPrefix = heartbeatPrefix;
    this.resumeFrom = resumeFrom;
    this.resumed = resumed;
  }

  boolean hasResumed() {
    return resumed;
  }

  long lastHeard() {
    return lastHeard;
  }

  @Override
  public void handle(ByteBuffer message) {
    flowing = true;
    byte kind = message.get();
    switch (kind) {
      case 'B' -> begin(message);
      case 'C' -> commit(message);
      case 'R' -> describe(message);
      case 'M' -> message(message);
      case 'I', 'U', 'D' -> {
        if (resumed) {
          change(kind, message);
        }
      }
      case 'T' -> {
        if (resumed) {
          truncate(message);
        }
      }
      case 'O', 'Y' -> {} // An origin and a type's name bear on no key.
      default -> throw new IllegalStateException("unknown pgoutput message " + kind);
    }
  }

  @Override
  public boolean expectsBacklog() {
    // On a quiet log the last transaction grows old too, though nothing is behind it.
    boolean backlog = flowing && (!resumed || listener.isFarBehind());
    flowing = false;
    return backlog;
  }

  private void begin(ByteBuffer message) {
    long commitRecord = message.getLong();
    long committedAt = message.getLong() + EPOCH_2000_MICROS;
    Transaction transaction =
        new Transaction(
            Integer.toUnsignedLong(message.getInt()), new Lsn(commitRecord, 0), committedAt, true);
    if (!resumed && commitRecord >= resumeFrom.value()) {
      listener.gap("the database was restored to an earlier state", transaction);
      resumed = true;
    }
    if (resumed) {
      listener.begin(transaction);
    }
  }

  private void commit(ByteBuffer message) {
    message.position(message.position() + Byte.BYTES + Long.BYTES);
    Lsn end = new Lsn(message.getLong(), message.getLong() + EPOCH_2000_MICROS);
    if (resumed) {
      listener.commit(end);
      if (heard != lastHeard) {
        lastHeard = heard;
      }
    } else if (end.equals(resumeFrom) || new Lsn(end.value(), 0).equals(resumeFrom)) {
      resumed = true;
    }
  }

  private void describe(ByteBuffer message) {
    int oid = message.getInt();
    string(message); // The schema and the name: tables are told apart by their oid.
    string(message);
    boolean full = message.get() == 'f';
    int count = message.getShort();
    BitSet identity = new BitSet();
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      identity.set(i, (message.get() & 1) == 1 && !full);
      columns.add(string(message));
      message.position(message.position() + 2 * Integer.BYTES); // Its type and type modifier.
    }
    tables.put(
        oid, new Described(new LoggedTable(Integer.toUnsignedString(oid), columns), identity));
  }

  private void change(byte kind, ByteBuffer message) {
    Described described = described(message.getInt());
    byte image = message.get();
    Tuple before = null;
    if (image != 'N') {
      before = Tuple.read(message, null);
      if (image == 'K') {
        // The other columns are sent as NULL, which they need not have been.
        before = before.only(described.identity());
      }
      if (kind == 'D') {
        listener.change(described.table(), new RowChange(Operation.DELETE, before, null));
        return;
      }
      message.get();
    }
    Tuple after = Tuple.read(message, before);
    if (kind == 'I') {
      listener.change(described.table(), new RowChange(Operation.INSERT, null, after));
    } else {
      // No old row means that the identity's columns did not change. Of the others nothing is
      // known.
      Tuple old = before == null ? after.only(described.identity()) : before;
      listener.change(described.table(), new RowChange(Operation.UPDATE, old, after));
    }
  }

  private void truncate(ByteBuffer message) {
    int count = message.getInt();
    message.get(); // CASCADE and RESTART IDENTITY: each table that it reached is listed.
    for (int i = 0; i < count; i++) {
      listener.unknown(described(message.getInt()).table(), "its table was truncated");
    }
  }

  private void message(ByteBuffer message) {
    message.position(message.position() + Byte.BYTES + Long.BYTES);
    if (string(message).equals(heartbeatPrefix) && message.getInt() == Long.BYTES) {
      heard = message.getLong();
    }
  }

  private Described described(int oid) {
    return requireNonNull(tables.get(oid), "a change came before its table's description");
  }

  private static String string(ByteBuffer message) {
    int start = message.position();
    int length = 0;
    while (message.get() != 0) {
      length++;
    }
    return new String(message.array(), message.arrayOffset() + start, length, UTF_8);
  }
}
