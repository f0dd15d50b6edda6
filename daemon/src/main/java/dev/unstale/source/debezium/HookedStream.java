package dev.unstale.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;

/**
 * Keeps the reader's thread on the socket. Debezium's loop around this would sleep after a few
 * empty reads, and probe the database between messages.
 */
final class HookedStream implements ReplicationStream {
  private final ReplicationStream debezium;
  private final PostgresEngine engine;

  HookedStream(ReplicationStream debezium, PostgresEngine engine) {
    this.debezium = debezium;
    this.engine = engine;
  }

  /** Returns only by throwing, which is also what stops the engine's task. */
  @Override
  public boolean readPending(ReplicationMessageProcessor unused)
      throws SQLException, InterruptedException {
    PatientSockets.readFor(engine.handler());
    try {
      for (long reported = 0; !engine.ended().isDone(); ) {
        debezium.readPending(unused);
        // Only this thread is sure to get pgjdbc's lock, which is held during every read.
        long confirmed = engine.confirmed();
        if (confirmed != reported) {
          debezium.flushLsn(Lsn.valueOf(confirmed));
          reported = confirmed;
        }
      }
      throw new SQLException("the stream is closed");
    } catch (SQLException | RuntimeException e) {
      engine.fail(e);
      throw e;
    }
  }

  @Override
  public void read(ReplicationMessageProcessor unused) throws SQLException, InterruptedException {
    readPending(unused);
  }

  /** Positions come from {@link PostgresEngine#confirm} alone. */
  @Override
  public void flushLsn(Lsn lsn) {}

  @Override
  public Lsn lastReceivedLsn() {
    return debezium.lastReceivedLsn();
  }

  @Override
  public Lsn startLsn() {
    return debezium.startLsn();
  }

  /** Debezium's thread keeps the server from hanging up while a slow cache blocks the reader. */
  @Override
  public void startKeepAlive(ExecutorService executor) {
    debezium.startKeepAlive(executor);
  }

  @Override
  public void stopKeepAlive() {
    debezium.stopKeepAlive();
  }

  @Override
  public void close() throws Exception {
    debezium.close();
  }
}
