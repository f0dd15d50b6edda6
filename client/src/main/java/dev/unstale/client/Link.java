package dev.unstale.client;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import org.jspecify.annotations.Nullable;

/** A connection to every primary. What was learnt through one link may be untrue of the next. */
final class Link {
  private final StatefulConnection<byte[], byte[]> connection;
  private final RedisClusterAsyncCommands<byte[], byte[]> commands;
  private final @Nullable Partitions shards;

  /** {@code shards} is null for a single server. */
  Link(
      StatefulConnection<byte[], byte[]> connection,
      RedisClusterAsyncCommands<byte[], byte[]> commands,
      @Nullable Partitions shards) {
    this.connection = connection;
    this.commands = commands;
    this.shards = shards;
  }

  RedisClusterAsyncCommands<byte[], byte[]> commands() {
    return commands;
  }

  boolean isCluster() {
    return shards != null;
  }

  /** A name for the server that has a key. */
  String serverOf(byte[] key) {
    RedisClusterNode node = shards == null ? null : shards.getMasterBySlot(SlotHash.getSlot(key));
    return node == null ? "" : node.getNodeId();
  }

  boolean isOpen() {
    return connection.isOpen();
  }

  void close() {
    connection.close();
  }
}
