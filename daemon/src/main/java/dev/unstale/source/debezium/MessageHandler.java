package dev.unstale.source.debezium;

import java.nio.ByteBuffer;

/** Takes the log's messages on the reader's thread. */
public interface MessageHandler {
  /** The buffer is the handler's to keep. */
  void handle(ByteBuffer message);

  /** Whether the last message was part of a backlog. */
  default boolean isFarBehind() {
    return false;
  }
}
