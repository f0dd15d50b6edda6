package dev.unstale.pipeline;

import dev.unstale.cache.Checkpoints;
import dev.unstale.cache.Checkpoints.Stored;
import dev.unstale.plan.PlannedRule;
import dev.unstale.plan.Refusal;
import dev.unstale.source.Identity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the cache vouches for, over all its shards.
 *
 * @param positions where streaming may resume; none unless every shard has a checkpoint in the
 *     database's present history
 * @param lostWrites whether a server may have lost commands that it had acknowledged
 */
record Voucher(
    List<Checkpoint> checkpoints,
    List<String> positions,
    boolean lostWrites,
    boolean otherHistory) {
  /** The checkpoint that this process wrote last, and the servers that took it. */
  record Written(String position, String state, boolean mended, Set<String> servers) {}

  /** {@code own} stands in for a checkpoint that the very same servers have evicted since. */
  static Voucher read(Checkpoints store, Identity database, @Nullable Written own) {
    List<Optional<Stored>> shards = store.read();
    Optional<Stored> remembered =
        Optional.ofNullable(own)
            .filter(last -> store.continues(last.servers()))
            .map(last -> new Stored(last.position(), List.of(last.state()), last.mended()));
    List<Stored> stored =
        shards.stream().flatMap(shard -> shard.or(() -> remembered).stream()).toList();
    List<String> states =
        stored.stream().flatMap(each -> each.states().stream()).distinct().toList();
    List<Checkpoint> checkpoints =
        states.stream().flatMap(state -> Checkpoint.parse(state).stream()).toList();
    for (Checkpoint checkpoint : checkpoints) {
      if (!checkpoint.database().isSameDatabase(database)) {
        throw new Refusal(
            "in this cache the daemon's name is bound to the database "
                + checkpoint.database().address()
                + "; choose another --name, or free this one with `unstale teardown`");
      }
    }
    boolean whole = stored.size() == shards.size() && checkpoints.size() == states.size();
    boolean otherHistory =
        checkpoints.stream()
            .anyMatch(checkpoint -> !checkpoint.database().hasSameHistory(database));
    return new Voucher(
        checkpoints,
        whole && !otherHistory ? stored.stream().map(Stored::position).toList() : List.of(),
        !whole || stored.stream().anyMatch(each -> !each.sameServer()),
        otherHistory);
  }

  /** The same for a daemon that leaves the owed sweeps to the one that wrote them down. */
  Voucher withoutDebts() {
    return new Voucher(
        checkpoints.stream().map(Checkpoint::withoutDebts).toList(),
        positions,
        lostWrites,
        otherHistory);
  }

  boolean isEmpty() {
    return checkpoints.isEmpty();
  }

  boolean hasServed(PlannedRule rule) {
    return checkpoints.stream()
        .anyMatch(each -> each.fresh().contains(rule.id()) || each.owed().contains(rule.id()));
  }

  boolean callsFresh(PlannedRule rule) {
    return checkpoints.stream().allMatch(each -> each.fresh().contains(rule.id()));
  }
}
