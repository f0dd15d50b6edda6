package dev.unstale.bench.baseline;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.ByteArrayEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.ByteArrayEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.unstale.testkit.Attempt;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The binlog client and Lettuce alone. It knows the table's layout by heart, reads the first two
 * columns of each updated row, and waits for no answer.
 */
final class BinlogFloor extends EventDeserializer {
  private static final int FULL_BATCH = 4096;

  private final Batch batch;

  private BinlogFloor(Batch batch) {
    this.batch = batch;
    setEventDataDeserializer(EventType.UPDATE_ROWS, new ByteArrayEventDataDeserializer());
    setEventDataDeserializer(EventType.EXT_UPDATE_ROWS, new ByteArrayEventDataDeserializer());
  }

  static void run(int databasePort, Batch batch) {
    var client = new BinaryLogClient("127.0.0.1", databasePort, "root", "");
    client.setKeepAlive(false);
    client.setMariaDbSlaveCapability(4);
    client.setEventDeserializer(new BinlogFloor(batch));
    Attempt.run(client::connect);
  }

  /** Parsing a table's description in every transaction would cost more than its rows do. */
  @Override
  public com.github.shyiko.mysql.binlog.event.@Nullable EventData deserializeTableMapEventData(
      ByteArrayInputStream in, com.github.shyiko.mysql.binlog.event.EventHeader header)
      throws IOException {
    in.read((int) header.getDataLength());
    return null;
  }

  @Override
  public Event nextEvent(ByteArrayInputStream in) throws IOException {
    Event event = super.nextEvent(in);
    EventType type = event.getHeader().getEventType();
    if (event.getData() instanceof ByteArrayEventData rows) {
      ByteBuffer bytes = ByteBuffer.wrap(rows.getData()).order(ByteOrder.LITTLE_ENDIAN);
      // The table, flags, MySQL's empty extras, the number of columns and two bitmaps.
      bytes.position(type == EventType.UPDATE_ROWS ? 11 : 13);
      while (bytes.hasRemaining()) {
        readRow(bytes);
      }
    } else if (type == EventType.XID && (batch.size() >= FULL_BATCH || in.available() == 0)) {
      var unused = batch.send();
    }
    return event;
  }

  private void readRow(ByteBuffer row) {
    row.get(); // no column is NULL
    batch.add(row.getLong(), row.getInt());
    skip(row, 4); // category_id
    skip(row, row.get()); // slug
    skip(row, row.get()); // name
    skip(row, 5); // price
    skip(row, row.get()); // status
    skip(row, 7); // updated_at
  }

  private static void skip(ByteBuffer row, int bytes) {
    row.position(row.position() + bytes);
  }
}
