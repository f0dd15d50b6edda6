package dev.unstale.client;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What comes before a load, for one family: the lease, and its place in its tag sets. */
final class Claims {
  private final Store store;
  private final Seeds seeds;
  private final Policy policy;

  Claims(Store store, Seeds seeds, Policy policy) {
    this.store = store;
    this.seeds = seeds;
    this.policy = policy;
  }

  /** Takes leases in place of what was read. The keys that someone else got first are left out. */
  List<Claim> take(Map<Key, Reading> misses) throws Unavailable {
    long latest = seeds.beforeLoading(misses.keySet());
    List<Claim> wanted =
        misses.entrySet().stream()
            .map(
                miss ->
                    new Claim(
                        miss.getKey(),
                        requireNonNull(miss.getValue().name()),
                        Claim.newId(),
                        latest))
            .toList();
    try {
      List<Long> times =
          store.callEach(
              wanted,
              (trip, claim) ->
                  lease(
                      trip,
                      claim.name(),
                      requireNonNull(misses.get(claim.key())).entry(),
                      claim.id()));
      List<Claim> taken = new ArrayList<>();
      for (int i = 0; i < wanted.size(); i++) {
        Claim claim = wanted.get(i);
        if (times.get(i) != 0) {
          taken.add(
              new Claim(claim.key(), claim.name(), claim.id(), Math.min(latest, times.get(i))));
        }
      }
      join(taken, "add");
      return taken;
    } catch (Unavailable e) {
      // A command that timed out is still carried out, and others would wait for that lease in
      // vain.
      release(wanted);
      throw e;
    }
  }

  /** Loads under someone else's lease. That is as safe: it was there before this load began. */
  Optional<Claim> share(Key key, Reading reading) throws Unavailable {
    Entry lease = requireNonNull(reading.entry());
    Claim claim =
        new Claim(
            key,
            requireNonNull(reading.name()),
            lease.id(),
            Math.min(seeds.beforeLoading(List.of(key)), lease.began()));
    return renewed(claim);
  }

  /** Claims an entry that goes on being served, unless someone else is reloading it. */
  Optional<Claim> takeInPlace(Key key, Reading reading) throws Unavailable {
    String id = requireNonNull(reading.entry()).id();
    long latest = seeds.beforeLoading(List.of(key));
    // The lock is named after the entry, so the next entry's reload need not wait for it to expire.
    long began =
        store.call(trip -> lease(trip, store.ownKey("reloading:" + id), null, Claim.newId()));
    Claim claim = new Claim(key, requireNonNull(reading.name()), id, Math.min(latest, began));
    return began == 0 ? Optional.empty() : renewed(claim);
  }

  /** To add the key to a set that has lost it would revive what it holds. */
  private Optional<Claim> renewed(Claim claim) throws Unavailable {
    return join(List.of(claim), "renew") ? Optional.of(claim) : Optional.empty();
  }

  private CompletableFuture<Long> lease(
      Trip trip, String name, @Nullable Entry replaced, String id) {
    return Script.CLAIM.run(
        trip, List.of(name), replaced == null ? "" : replaced.id(), id, policy.lease().toMillis());
  }

  /** After the lease and before the load, so that a purge during the load voids the lease. */
  private boolean join(List<Claim> claims, String how) throws Unavailable {
    List<Map.Entry<String, Claim>> members =
        claims.stream()
            .flatMap(claim -> claim.key().tagSets().stream().map(set -> Map.entry(set, claim)))
            .toList();
    return !store
        .callEach(
            members,
            (trip, member) ->
                Script.JOIN.<Long>run(
                    trip,
                    List.of(member.getKey()),
                    member.getValue().name(),
                    member.getValue().began() + policy.horizon().toMillis(),
                    how))
        .contains(0L);
  }

  /** Gives leases back, so that nobody waits for a load that will store nothing. */
  @SuppressWarnings("FutureReturnValueIgnored") // If this fails, the lease expires.
  void release(List<Claim> claims) {
    store.postEach(
        claims, (trip, claim) -> Script.FILL.run(trip, List.of(claim.name()), claim.id()));
  }
}
