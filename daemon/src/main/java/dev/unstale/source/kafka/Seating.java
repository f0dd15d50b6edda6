package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.source.Seat;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's round-robin assignment, which also tells each member its {@link Seat}. The consumer makes
 * it by name, and calls it on its own thread.
 */
public final class Seating extends RoundRobinAssignor implements Configurable {
  /** The consumer's property that holds the {@link Listener}. */
  static final String LISTENER = "unstale.seating";

  private @Nullable Listener listener;

  interface Listener {
    void rejoining();

    void seated(Seat seat);
  }

  @Override
  public void configure(Map<String, ?> properties) {
    listener = (Listener) properties.get(LISTENER);
  }

  @Override
  public String name() {
    return "unstale";
  }

  /** A member that rejoined with the same words would be given its old generation again. */
  @Override
  public ByteBuffer subscriptionUserData(Set<String> topics) {
    requireNonNull(listener).rejoining();
    return UTF_8.encode(UUID.randomUUID().toString());
  }

  @Override
  public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
    Map<String, Assignment> shares = new TreeMap<>(super.assign(cluster, group).groupAssignment());
    String generation = UUID.randomUUID().toString();
    Map<String, Assignment> seated = new HashMap<>();
    shares.forEach(
        (member, share) ->
            seated.put(
                member,
                new Assignment(
                    share.partitions(),
                    UTF_8.encode(generation + " " + seated.size() + " " + shares.size()))));
    return new GroupAssignment(seated);
  }

  @Override
  public void onAssignment(Assignment share, ConsumerGroupMetadata group) {
    String[] words = UTF_8.decode(share.userData()).toString().split(" ", 3);
    requireNonNull(listener)
        .seated(new Seat(words[0], Integer.parseInt(words[1]), Integer.parseInt(words[2])));
  }
}
