package dev.unstale.bench.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.bench.Rule;
import dev.unstale.testkit.Attempt;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationStream;

/**
 * pgjdbc and Lettuce alone. It reads two columns of each row, waits for no answer and confirms no
 * position, so nothing that keeps a promise can be much faster.
 */
final class Floor {
  private static final int ID = 0;
  private static final int VERSION = 1;
  private static final int SLUG = 3;
  private static final int FULL_BATCH = 4096;
  private static final long BACKLOG_AGE_MILLIS = 200;
  private static final long NAP_MILLIS = 20;
  private static final long POSTGRES_EPOCH_MILLIS =
      Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

  private Floor() {}

  static void run(int databasePort, Batch batch) {
    String url =
        "jdbc:postgresql://127.0.0.1:%d/postgres?user=postgres".formatted(databasePort)
            + "&replication=database&assumeMinServerVersion=15&preferQueryMode=simple"
            + "&receiveBufferSize=65536&socketFactory="
            + FloorSockets.class.getName();
    Attempt.run(
        () -> {
          try (Connection connection = DriverManager.getConnection(url)) {
            follow(open(connection), batch);
          }
        });
  }

  private static void follow(PGReplicationStream stream, Batch batch)
      throws SQLException, IOException, InterruptedException {
    while (!stream.isClosed()) {
      ByteBuffer message = batch.size() == 0 ? stream.read() : stream.readPending();
      boolean commit = message != null && decode(message, batch) == 'C';
      boolean behind = commit && ageMillis(message) > BACKLOG_AGE_MILLIS;
      if (message == null || (commit && !behind) || batch.size() >= FULL_BATCH) {
        var unused = batch.send();
      }
      if (behind && FloorSockets.isDry()) {
        // A reader that keeps up makes the server pay for a TCP segment and a wake-up per row.
        // With the window closed its writes coalesce, and it decodes about 1.6 times as fast.
        var unused = batch.send();
        Thread.sleep(NAP_MILLIS);
      }
    }
  }

  /** Adds a message's rows to the batch, and returns its kind. */
  private static byte decode(ByteBuffer message, Batch batch) {
    byte kind = message.get();
    if (kind == 'I' || kind == 'U' || kind == 'D') {
      message.getInt(); // the table
      while (message.hasRemaining()) {
        message.get(); // old row or new
        readRow(message, batch);
      }
    }
    return kind;
  }

  private static long ageMillis(ByteBuffer commit) {
    long micros = commit.getLong(commit.limit() - Long.BYTES);
    return System.currentTimeMillis() - POSTGRES_EPOCH_MILLIS - micros / 1000;
  }

  private static void readRow(ByteBuffer message, Batch batch) {
    int columns = message.getShort();
    int keyColumn = batch.rule() == Rule.SLUG_KEY ? SLUG : ID;
    String key = "";
    String version = "";
    for (int column = 0; column < columns; column++) {
      if (column == keyColumn) {
        key = readText(message);
      } else if (column == VERSION) {
        version = readText(message);
      } else if (message.get() == 't') {
        int length = message.getInt();
        message.position(message.position() + length);
      }
    }
    batch.add(key, version);
  }

  private static String readText(ByteBuffer message) {
    message.get(); // always text, as these columns are short and NOT NULL
    byte[] text = new byte[message.getInt()];
    message.get(text);
    return new String(text, UTF_8);
  }

  private static PGReplicationStream open(Connection connection) throws SQLException {
    var api = connection.unwrap(PGConnection.class).getReplicationAPI();
    api.createReplicationSlot()
        .logical()
        .withSlotName(Baseline.NAME)
        .withOutputPlugin("pgoutput")
        .make();
    return api.replicationStream()
        .logical()
        .withSlotName(Baseline.NAME)
        .withSlotOption("proto_version", 1)
        .withSlotOption("publication_names", Baseline.NAME)
        .start();
  }
}
