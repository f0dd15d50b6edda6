package dev.unstale.client;

import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps that one family's reads are made of. */
record Protocol<V>(Reads<V> reads, Seeds seeds, Claims claims, Fills<V> fills, Counts counts) {
  static <V> Protocol<V> of(
      String family,
      Codec<V> codec,
      Policy policy,
      @Nullable Function<V, Collection<String>> tagsOf,
      Parts parts) {
    Counts counts = new Counts(parts.registry(), family);
    Seeds seeds = new Seeds(parts.store(), policy);
    Claims claims = new Claims(parts.store(), seeds, policy);
    return new Protocol<>(
        new Reads<>(parts, codec, policy, tagsOf != null, counts),
        seeds,
        claims,
        new Fills<>(parts, seeds, claims, codec, policy, tagsOf, counts),
        counts);
  }
}
