package dev.unstale.source.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.spi.SlotCreationResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** Debezium's replication connection, made to hand its messages and its stream to our engine. */
final class HookedConnection implements ReplicationConnection {
  private final PostgresReplicationConnection debezium;
  private final PostgresEngine engine;

  HookedConnection(PostgresReplicationConnection debezium, PostgresEngine engine) {
    this.debezium = debezium;
    this.engine = engine;
    RawDecoder.install(debezium, engine);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Aborting is best effort.
  public ReplicationStream startStreaming(WalPositionLocator locator)
      throws SQLException, InterruptedException {
    try {
      Connection socket = debezium.connection(false);
      // A polite close would wait for a reader that may be stuck in the middle of a message.
      engine.ended().whenComplete((done, error) -> abort(socket));
      ReplicationStream stream = new HookedStream(debezium.startStreaming(locator), engine);
      engine.streaming().complete(null);
      return stream;
    } catch (SQLException | RuntimeException e) {
      engine.fail(e);
      throw e;
    }
  }

  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      // It is closed already.
    }
  }

  @Override
  public ReplicationStream startStreaming(Lsn offset, WalPositionLocator locator) {
    throw new IllegalStateException("the engine resumes from an offset that it should not have");
  }

  /** Debezium calls this when it finds no slot. A new one in silence would hide a gap. */
  @Override
  public Optional<SlotCreationResult> createReplicationSlot() throws SQLException {
    if (!engine.options().temporary()) {
      throw new SQLException("the replication slot has gone");
    }
    try (Statement statement = debezium.connection(false).createStatement()) {
      statement.execute(
          "CREATE_REPLICATION_SLOT \"%s\" TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT"
              .formatted(engine.options().slot()));
    }
    return Optional.empty();
  }

  @Override
  public void initConnection() throws SQLException, InterruptedException {
    debezium.initConnection();
  }

  @Override
  public boolean isConnected() throws SQLException {
    return debezium.isConnected();
  }

  @Override
  public void reconnect() throws SQLException {
    debezium.reconnect();
  }

  @Override
  public void close() {
    debezium.close();
  }
}
