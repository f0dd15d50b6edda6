package dev.unstale.source.debezium;

import java.nio.ByteBuffer;

/** Takes pgoutput messages on the reader's thread. */
public interface MessageHandler {
  /** The buffer is the handler's to keep. */
  void handle(ByteBuffer message);
}
