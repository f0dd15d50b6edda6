package dev.unstale.testkit;

import io.lettuce.core.MigrateArgs;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.sync.RedisAdvancedClusterCommands;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A throwaway cluster. One thread at a time may change its shape. */
public final class ValkeyCluster implements AutoCloseable {
  private final List<Valkey> nodes = new ArrayList<>();
  private final List<Valkey> masters = new ArrayList<>();
  private final Map<Valkey, Valkey> masterByReplica = new HashMap<>();
  private final RedisClusterClient client;
  private final RedisAdvancedClusterCommands<String, String> redis;

  private ValkeyCluster(int masterCount, int replicasEach) {
    for (int i = 0; i < masterCount; i++) {
      Valkey master = startNode();
      int from = SlotHash.SLOT_COUNT * i / masterCount;
      int to = SlotHash.SLOT_COUNT * (i + 1) / masterCount;
      master.redis().clusterAddSlots(IntStream.range(from, to).toArray());
      master.redis().clusterSetConfigEpoch(i + 1L);
      masters.add(master);
      for (int r = 0; r < replicasEach; r++) {
        masterByReplica.put(startNode(), master);
      }
    }
    // Each meets each, which is quicker than gossip.
    for (int i = 0; i < nodes.size(); i++) {
      for (Valkey other : nodes.subList(0, i)) {
        nodes.get(i).redis().clusterMeet("127.0.0.1", other.port());
      }
    }
    masterByReplica.forEach(
        (replica, master) ->
            Wait.until(
                () -> replica.redis().clusterReplicate(id(master)).equals("OK"),
                "a replica did not meet its master"));
    masterByReplica.keySet().forEach(Valkey::awaitSynchronised);
    awaitAgreement();
    client =
        RedisClusterClient.create(
            Clients.RESOURCES,
            nodes.stream().map(node -> Clients.at(node.port()).build()).toList());
    client.setOptions(ClusterClientOptions.builder().validateClusterNodeMembership(false).build());
    redis = client.connect().sync();
  }

  public static ValkeyCluster start(int masters, int replicasEach) {
    return new ValkeyCluster(masters, replicasEach);
  }

  /** The address of one live master. */
  public String url() {
    return masters.get(0).url();
  }

  public RedisAdvancedClusterCommands<String, String> redis() {
    return redis;
  }

  public List<Valkey> masters() {
    return List.copyOf(masters);
  }

  public Valkey masterOf(String key) {
    int slot = SlotHash.getSlot(key);
    return masters.stream()
        .filter(master -> slots(master).contains(slot))
        .findFirst()
        .orElseThrow();
  }

  public Valkey replicaOf(Valkey master) {
    return masterByReplica.keySet().stream()
        .filter(replica -> master.equals(masterByReplica.get(replica)))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("that master has no replica"));
  }

  /** Migrates a master's lowest slots and their keys, one slot at a time, while clients go on. */
  public void moveSlots(Valkey from, Valkey to, int count) {
    String source = id(from);
    String target = id(to);
    for (int slot : slots(from).subList(0, count)) {
      to.redis().clusterSetSlotImporting(slot, source);
      from.redis().clusterSetSlotMigrating(slot, target);
      while (from.redis().clusterCountKeysInSlot(slot) > 0) {
        List<String> keys = from.redis().clusterGetKeysInSlot(slot, 100);
        if (!keys.isEmpty()) {
          from.redis().migrate("127.0.0.1", to.port(), 0, 10_000, MigrateArgs.Builder.keys(keys));
        }
      }
      to.redis().clusterSetSlotNode(slot, target);
      from.redis().clusterSetSlotNode(slot, target);
    }
    awaitAgreement();
    client.refreshPartitions();
  }

  /** Kills a master, promotes its replica and waits until every live node has heard of it. */
  public void failOver(Valkey master) {
    Valkey heir = replicaOf(master);
    master.kill();
    heir.redis().clusterFailover(false, true);
    masters.set(masters.indexOf(master), heir);
    masterByReplica.remove(heir);
    masterByReplica.replaceAll((replica, followed) -> followed.equals(master) ? heir : followed);
    awaitAgreement();
    client.refreshPartitions();
  }

  @Override
  public void close() {
    Cleanup.quietly(client::shutdown);
    nodes.forEach(Valkey::close);
  }

  private Valkey startNode() {
    Valkey node =
        Valkey.start(
            "--cluster-enabled", "yes",
            "--cluster-node-timeout", "3000",
            "--cluster-allow-replica-migration", "no");
    nodes.add(node);
    return node;
  }

  private void awaitAgreement() {
    List<Valkey> live = Stream.concat(masters.stream(), masterByReplica.keySet().stream()).toList();
    Wait.until(() -> live.stream().allMatch(this::knowsTheShape), "the cluster did not settle");
  }

  private boolean knowsTheShape(Valkey node) {
    return node.redis().clusterInfo().contains("cluster_state:ok")
        && masters.stream().allMatch(master -> view(node, master).getSlots().equals(slots(master)))
        && masters.stream().mapToInt(master -> slots(master).size()).sum() == SlotHash.SLOT_COUNT
        && masterByReplica.entrySet().stream()
            .allMatch(pair -> id(pair.getValue()).equals(view(node, pair.getKey()).getSlaveOf()));
  }

  private static List<Integer> slots(Valkey master) {
    return view(master, master).getSlots();
  }

  private static RedisClusterNode view(Valkey observer, Valkey subject) {
    return ClusterPartitionParser.parse(observer.redis().clusterNodes())
        .getPartitionByNodeId(id(subject));
  }

  private static String id(Valkey node) {
    return node.redis().clusterMyId();
  }
}
