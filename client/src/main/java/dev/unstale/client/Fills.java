package dev.unstale.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What comes after a load, for one family: its entries, stored where the claims still hold. */
final class Fills<V> {
  private final Parts parts;
  private final Seeds seeds;
  private final Claims claims;
  private final Codec<V> codec;
  private final Policy policy;
  private final @Nullable Function<V, Collection<String>> tagsOf;
  private final Counts counts;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Fill(Claim claim, List<String> valueTags, byte[] entry, long life) {}

  Fills(
      Parts parts,
      Seeds seeds,
      Claims claims,
      Codec<V> codec,
      Policy policy,
      @Nullable Function<V, Collection<String>> tagsOf,
      Counts counts) {
    this.parts = parts;
    this.seeds = seeds;
    this.claims = claims;
    this.codec = codec;
    this.policy = policy;
    this.tagsOf = tagsOf;
    this.counts = counts;
  }

  /**
   * A key without a value is "not found". A value that cannot be encoded is the caller's bug, and
   * throws.
   */
  void store(List<Claim> held, Map<Key, V> values) {
    List<Claim> unfilled = held;
    try {
      List<Fill> fills = new ArrayList<>();
      List<Claim> unfit = new ArrayList<>();
      for (Claim claim : held) {
        prepare(claim, values.get(claim.key())).ifPresentOrElse(fills::add, () -> unfit.add(claim));
      }
      // Tags that only the value tells may be new. This entry is then a miss, and the next one is
      // not.
      seeds.stamps(fills.stream().flatMap(fill -> fill.valueTags().stream()).toList());
      List<Long> stored =
          parts
              .store()
              .callEach(
                  fills,
                  (trip, fill) ->
                      Script.FILL.run(
                          trip,
                          List.of(fill.claim().name()),
                          fill.claim().id(),
                          fill.entry(),
                          fill.life()));
      counts.invalidated.increment(Collections.frequency(stored, 0L));
      unfilled = unfit;
    } catch (Unavailable e) {
      counts.failed();
    } catch (IOException e) {
      throw new UncheckedIOException("the codec cannot encode a loaded value", e);
    } finally {
      claims.release(unfilled);
    }
  }

  private Optional<Fill> prepare(Claim claim, @Nullable V value) throws IOException {
    long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - claim.startedAt());
    // A reload in place has no lease to expire, and its tag sets would not outlive its entry.
    if (took > policy.lease().toMillis()) {
      counts.tooSlow.increment();
      return Optional.empty();
    }
    byte[] payload = value == null ? null : codec.encode(value);
    List<String> valueTags =
        value == null || tagsOf == null ? List.of() : List.copyOf(tagsOf.apply(value));
    List<String> tags =
        Stream.concat(claim.key().tags().stream(), valueTags.stream()).distinct().toList();
    if ((payload != null && payload.length > policy.maxBytes()) || !Key.areFit(tags)) {
      counts.tooLarge.increment();
      return Optional.empty();
    }
    long longest = (value == null ? policy.notFoundTtl() : policy.ttl()).toMillis();
    long ttl = longest - ThreadLocalRandom.current().nextLong(longest / 10 + 1);
    byte[] entry =
        Entry.write(
            Claim.newId(), claim.began(), parts.clock().millis() + ttl, took, tags, payload);
    return Optional.of(new Fill(claim, valueTags, entry, ttl + policy.staleFor().toMillis()));
  }
}
