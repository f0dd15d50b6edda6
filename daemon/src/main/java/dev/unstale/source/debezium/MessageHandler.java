package dev.unstale.source.debezium;

import java.nio.ByteBuffer;

/** Takes the log's messages on the reader's thread. */
public interface MessageHandler {
  /** The buffer is the handler's to keep. */
  void handle(ByteBuffer message);

  /** Whether part of a backlog has come since this was last asked. */
  default boolean expectsBacklog() {
    return false;
  }
}
