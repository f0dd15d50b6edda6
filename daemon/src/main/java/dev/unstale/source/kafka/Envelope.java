package dev.unstale.source.kafka;

import static dev.unstale.source.kafka.JsonCursor.quoted;

import dev.unstale.source.Received;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where the parts of a Debezium record are in its bytes. One is used for record after record. */
final class Envelope {
  private static final byte[] NO_SCHEMA = {};
  private static final byte[] SCHEMA = quoted("schema");
  private static final byte[] PAYLOAD = quoted("payload");
  private static final byte[] BEFORE = quoted("before");
  private static final byte[] AFTER = quoted("after");
  private static final byte[] SOURCE = quoted("source");
  private static final byte[] OP = quoted("op");
  private static final byte[] DDL = quoted("ddl");
  private static final byte[] STATUS = quoted("status");
  private static final byte[] NAME = quoted("name");
  private static final byte[] DB = quoted("db");
  private static final byte[] TABLE = quoted("table");
  private static final byte[] TX_ID = quoted("txId");
  private static final byte[] TS_MS = quoted("ts_ms");
  private static final byte[] TS_US = quoted("ts_us");
  private static final byte[] SNAPSHOT = quoted("snapshot");
  private static final byte[] FALSE = quoted("false");

  private final JsonCursor json = new JsonCursor();
  private final Spans oldNames = new Spans();
  private final Spans newNames = new Spans();

  /** The members of its source that name the connector and the table: each name, then its value. */
  final Spans origin = new Spans();

  final Spans before = new Spans();
  final Spans after = new Spans();
  byte[] bytes = {};

  /** The same array for as long as the records have the same schema. Empty if they have none. */
  byte[] schema = NO_SCHEMA;

  /** Debezium's letter, or 0 if the record has none. */
  byte operation;

  long transactionId;
  long committedAtMicros;
  boolean fromSnapshot;

  /**
   * Whether the converter writes a column's default in place of NULL. It shows, because it then
   * does the same to the source's {@code snapshot}, which Debezium leaves null while it streams.
   */
  boolean defaultsForNulls;

  @Nullable String ddl;

  /** Whether it is the connector's heartbeat, the bound of a transaction, or a wrapped null. */
  boolean empty;

  private boolean hasSchema;

  /** Throws IllegalArgumentException or IndexOutOfBoundsException if it is malformed. */
  @SuppressWarnings("ByteBufferBackingArray") // The consumer's buffers are on the heap.
  void read(ByteBuffer value) {
    bytes = value.array();
    int start = value.arrayOffset() + value.position();
    json.reset(bytes, start, start + value.remaining());
    origin.clear();
    before.clear();
    after.clear();
    oldNames.clear();
    newNames.clear();
    operation = 0;
    transactionId = Received.NO_ID;
    committedAtMicros = 0;
    fromSnapshot = false;
    defaultsForNulls = false;
    ddl = null;
    hasSchema = false;
    readObject(true);
    if (!hasSchema) {
      schema = NO_SCHEMA;
    }
  }

  private void readObject(boolean outermost) {
    int members = 0;
    boolean wrapper = false;
    boolean timed = false;
    boolean bound = false;
    for (boolean entered = json.enter(); entered && json.next(); members++) {
      if (json.nameIs(BEFORE)) {
        readRow(oldNames, before);
      } else if (json.nameIs(AFTER)) {
        readRow(newNames, after);
      } else if (json.nameIs(SOURCE)) {
        readSource();
      } else if (json.nameIs(OP)) {
        int start = json.skipValue();
        operation = json.at - start == 3 ? bytes[start + 1] : 0;
      } else if (outermost && json.nameIs(SCHEMA)) {
        readSchema();
      } else if (outermost && json.nameIs(PAYLOAD)) {
        wrapper = true;
        readObject(false);
      } else if (json.nameIs(DDL) && json.peek() == '"') {
        ddl = JsonCursor.string(bytes, json.skipValue(), json.at);
      } else {
        timed |= json.nameIs(TS_MS);
        bound |= json.nameIs(STATUS) && isBound();
        json.skipValue();
      }
    }
    if (!wrapper) {
      empty = members == 0 ? !outermost : bound || (timed && members == 1);
    }
  }

  private boolean isBound() {
    return json.holds(quoted("BEGIN"), json.at) || json.holds(quoted("END"), json.at);
  }

  private void readSchema() {
    hasSchema = json.peek() == '{';
    if (schema.length > 0 && json.holds(schema, json.at)) {
      json.at += schema.length;
    } else {
      int start = json.skipValue();
      schema = Arrays.copyOfRange(bytes, start, json.at);
    }
  }

  private void readRow(Spans names, Spans values) {
    for (boolean entered = json.enter(); entered && json.next(); ) {
      names.add(json.nameStart, json.nameEnd);
      values.add(json.skipValue(), json.at);
    }
  }

  private void readSource() {
    for (boolean entered = json.enter(); entered && json.next(); ) {
      if (json.nameIs(NAME) || json.nameIs(DB) || json.nameIs(SCHEMA) || json.nameIs(TABLE)) {
        origin.add(json.nameStart, json.nameEnd);
        origin.add(json.skipValue(), json.at);
      } else if (json.nameIs(TX_ID)) {
        transactionId = json.wholeNumber(Received.NO_ID);
      } else if (json.nameIs(TS_US)) {
        committedAtMicros = json.wholeNumber(committedAtMicros);
      } else if (committedAtMicros == 0 && json.nameIs(TS_MS)) {
        committedAtMicros = 1000 * json.wholeNumber(0);
      } else if (json.nameIs(SNAPSHOT)) {
        defaultsForNulls = json.holds(FALSE, json.at);
        fromSnapshot = !defaultsForNulls && json.peek() == '"';
        json.skipValue();
      } else {
        json.skipValue();
      }
    }
  }

  /** The names of its columns. */
  Spans names() {
    return newNames.size() > 0 ? newNames : oldNames;
  }

  /** Whether its two rows, if it has both, have these columns. */
  boolean hasNames(byte[] joined) {
    return names().joinTo(joined, bytes)
        && (oldNames.size() == 0 || newNames.size() == 0 || oldNames.joinTo(joined, bytes));
  }

  /** The text of one of the {@link #origin}'s members, or nothing. */
  String source(String member) {
    for (int i = 0; i < origin.size(); i += 2) {
      if (string(origin, i).equals(member) && bytes[origin.from(i + 1)] == '"') {
        return string(origin, i + 1);
      }
    }
    return "";
  }

  String string(Spans spans, int index) {
    return JsonCursor.string(bytes, spans.from(index), spans.to(index));
  }
}
