package dev.unstale.cache;

import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster. Lettuce routes commands and follows redirects. */
final class ClusterTopology implements Topology {
  private final RedisClusterClient client;
  private final StatefulRedisClusterConnection<byte[], byte[]> connection;

  ClusterTopology(RedisClusterClient client) {
    this.client = client;
    client.refreshPartitions();
    this.connection = client.connect(ByteArrayCodec.INSTANCE);
  }

  @Override
  public RedisClusterAsyncCommands<byte[], byte[]> commands() {
    return connection.async();
  }

  /** Keys of different slots cannot share a command, nor can those of a slot that is moving. */
  @Override
  public int keysPerCommand() {
    return 1;
  }

  @Override
  public List<Shard> shards() {
    return primaries()
        .map(node -> new Shard(node.getSlots().get(0), connection.getConnection(node.getNodeId())))
        .toList();
  }

  @Override
  public String refresh() {
    client.refreshPartitions();
    return primaries()
        .map(node -> node.getNodeId() + node.getSlots().hashCode())
        .sorted()
        .collect(Collectors.joining());
  }

  @Override
  public boolean isMovingKeys() {
    return shards().stream()
        .anyMatch(shard -> shard.connection().sync().clusterNodes().contains("->-"));
  }

  private Stream<RedisClusterNode> primaries() {
    return client.getPartitions().getPartitions().stream().filter(node -> !node.hasNoSlots());
  }

  @Override
  public void close() {
    connection.close();
  }
}
