package dev.unstale.cache;

import dev.unstale.source.Seat;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to one cache, and remembers a cluster's nodes between them.
 *
 * <p>A connection never reconnects by itself. The server behind a new one may have lost commands
 * that the old one acknowledged, so whoever connects must first read its checkpoint.
 */
public final class Cache implements AutoCloseable {
  private static final int OLDEST_VERSION = 7;
  private static final int COMMANDS_PER_WRITE = 256;

  private final CacheAddress address;
  private final OwnKeys ownKeys;
  private final ForgetfulTimer timer = new ForgetfulTimer();
  private final ClientResources resources;
  private final RedisClient client;
  private volatile @Nullable RedisClusterClient cluster;

  /** The daemon's own keys are named after {@code name}. */
  public Cache(CacheAddress address, String name) {
    this.address = address;
    this.ownKeys = new OwnKeys(name);
    this.resources =
        ClientResources.builder()
            .timer(timer)
            .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
            .nettyCustomizer(
                new NettyCustomizer() {
                  // Lettuce would make a system call for each command. Waiting for more of them
                  // pays only on a cluster, where a batch has one for each key.
                  @Override
                  public void afterChannelInitialized(Channel channel) {
                    channel
                        .pipeline()
                        .addFirst(
                            new FlushConsolidationHandler(COMMANDS_PER_WRITE, cluster != null));
                  }
                })
            .build();
    this.client = RedisClient.create(resources);
    client.setOptions(
        ClientOptions.builder()
            .autoReconnect(false)
            .protocolVersion(ProtocolVersion.RESP2)
            .maintNotificationsConfig(MaintNotificationsConfig.disabled())
            .socketOptions(SocketOptions.builder().connectTimeout(Duration.ofSeconds(2)).build())
            .sslOptions(address.sslOptions())
            .build());
  }

  public CacheAddress address() {
    return address;
  }

  public CacheConnection connect() {
    try {
      return CacheException.guarded(() -> new CacheConnection(topology(), ownKeys, Seat.ALONE));
    } catch (CacheException e) {
      throw e.misconfigured()
          ? e
          : new CacheException(
              e.getMessage()
                  + " ("
                  + address
                  + (address.seeds().get(0).isSsl() ? ", with TLS)" : ")"),
              false);
    }
  }

  private Topology topology() {
    if (cluster != null) {
      return new ClusterTopology(cluster);
    }
    Iterator<RedisURI> seeds = address.seeds().iterator();
    while (true) {
      try {
        return topologyBehind(seeds.next());
      } catch (RedisConnectionException e) {
        if (!seeds.hasNext()) {
          throw e;
        }
      }
    }
  }

  private Topology topologyBehind(RedisURI seed) {
    StatefulRedisConnection<byte[], byte[]> connection =
        client.connect(ByteArrayCodec.INSTANCE, seed);
    try {
      Shard server = new Shard(0, connection);
      String version = server.info("server", "redis_version");
      if (version.matches("\\d\\..*") && version.charAt(0) - '0' < OLDEST_VERSION) {
        throw new CacheException(
            "the cache is Redis " + version + "; Unstale needs Valkey, or Redis 7 or later", true);
      }
      if (!server.info("cluster", "cluster_enabled").equals("1")) {
        return new SingleTopology(client, seed, connection);
      }
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
    connection.close();
    cluster = RedisClusterClient.create(resources, address.seeds());
    cluster.setOptions(
        ClusterClientOptions.builder(client.getOptions())
            // Otherwise Lettuce also rejects a command while it first connects to that command's
            // node.
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.ACCEPT_COMMANDS)
            // A node that has just joined is the target of a redirect before any refresh lists it.
            .validateClusterNodeMembership(false)
            .topologyRefreshOptions(
                ClusterTopologyRefreshOptions.builder()
                    .adaptiveRefreshTriggersTimeout(Duration.ofSeconds(1))
                    .enablePeriodicRefresh(Duration.ofSeconds(10))
                    .build())
            .build());
    return new ClusterTopology(cluster);
  }

  @Override
  public void close() {
    if (cluster != null) {
      cluster.shutdown();
    }
    client.shutdown();
    resources.shutdown(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    timer.stop();
  }
}
