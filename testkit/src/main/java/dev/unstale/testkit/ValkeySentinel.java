package dev.unstale.testkit;

import io.lettuce.core.sentinel.api.sync.RedisSentinelCommands;
import java.util.Map;

/** A primary, a replica and one sentinel that watches them. */
public final class ValkeySentinel implements AutoCloseable {
  private static final String NAME = "mymaster";

  private volatile Valkey primary = Valkey.start();
  private volatile Valkey replica = primary.replica();
  private final Valkey sentinel =
      Valkey.startSentinel(
          """
          sentinel monitor NAME 127.0.0.1 %d 1
          sentinel down-after-milliseconds NAME 2000
          sentinel failover-timeout NAME 3000
          """
              .formatted(primary.port())
              .replace("NAME", NAME));
  private final RedisSentinelCommands<String, String> commands =
      sentinel.client().connectSentinel().sync();

  private ValkeySentinel() {}

  public static ValkeySentinel start() {
    var group = new ValkeySentinel();
    group.awaitPromotable();
    return group;
  }

  public String url() {
    return "redis-sentinel://127.0.0.1:" + sentinel.port() + "/0#" + NAME;
  }

  /** The primary of the moment. */
  public Valkey primary() {
    return primary;
  }

  /** The other server. After a failover that is the old primary, dead until it is restarted. */
  public Valkey replica() {
    return replica;
  }

  /** Kills the primary and waits until the sentinel names the replica in its place. */
  public void failOver() {
    Valkey dead = primary;
    Valkey heir = replica;
    dead.kill();
    Wait.until(
        () -> String.valueOf(heir.port()).equals(commands.master(NAME).get("port")),
        "the sentinel did not promote the replica");
    heir.follow(null);
    dead.follow(heir);
    primary = heir;
    replica = dead;
  }

  /** Restarts the old primary as the replica, and waits until another failover could succeed. */
  public void rejoin() {
    replica.restart();
    replica.awaitSynchronised();
    awaitPromotable();
  }

  @Override
  public void close() {
    sentinel.close();
    replica.close();
    primary.close();
  }

  private void awaitPromotable() {
    Wait.until(
        () -> commands.replicas(NAME).stream().anyMatch(ValkeySentinel::isPromotable),
        "the sentinel did not find the replica");
  }

  private static boolean isPromotable(Map<String, String> replica) {
    return "slave".equals(replica.get("flags")) && "slave".equals(replica.get("role-reported"));
  }
}
