package dev.unstale.source.debezium;

import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/**
 * Takes the place of Debezium's pgoutput decoder and passes messages on as bytes.
 *
 * <p>Speed is the lesser reason. Debezium's decoder drops the flag that tells a whole old row from
 * a key padded with NULLs, and without it a value that was not logged looks like a NULL.
 */
final class RawDecoder implements MessageDecoder {
  private final MessageDecoder debezium;
  private final MessageHandler handler;

  private RawDecoder(MessageDecoder debezium, MessageHandler handler) {
    this.debezium = debezium;
    this.handler = handler;
  }

  static void install(PostgresReplicationConnection connection, PostgresEngine engine) {
    try {
      Field field = PostgresReplicationConnection.class.getDeclaredField("messageDecoder");
      field.setAccessible(true);
      field.set(
          connection, new RawDecoder((MessageDecoder) field.get(connection), engine.handler()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Debezium no longer keeps its decoder where it did", e);
    }
  }

  @Override
  public void processMessage(
      ByteBuffer message, ReplicationMessageProcessor unused, TypeRegistry types) {
    handler.handle(message);
  }

  @Override
  public boolean shouldMessageBeSkipped(
      ByteBuffer message, Lsn received, Lsn start, WalPositionLocator locator) {
    return false;
  }

  @Override
  public ChainedLogicalStreamBuilder defaultOptions(
      ChainedLogicalStreamBuilder builder, Function<Integer, Boolean> hasMinimumServerVersion) {
    return debezium.defaultOptions(builder, hasMinimumServerVersion);
  }

  @Override
  public void close() {
    debezium.close();
  }
}
