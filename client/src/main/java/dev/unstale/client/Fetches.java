package dev.unstale.client;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commands that read entries. On one server that is one round trip: an MGET if every key can be
 * named beforehand, and else a script. In a cluster each step may be on another server.
 */
final class Fetches {
  /** A script blocks its server, and an entry may have many tags. */
  private static final int KEYS_PER_SCRIPT = 100;

  private final String epochKey;
  private final boolean valuesHaveTags;
  private final long horizonMillis;

  Fetches(String epochKey, boolean valuesHaveTags, Duration horizon) {
    this.horizonMillis = horizon.toMillis();
    this.epochKey = epochKey;
    this.valuesHaveTags = valuesHaveTags;
  }

  CompletableFuture<List<Reading>> entries(Trip trip, List<Key> keys) {
    if (trip.link().isCluster()) {
      return inSteps(trip, keys);
    }
    for (Key key : keys) {
      if (valuesHaveTags || !key.counters().isEmpty() || !key.tagSets().isEmpty()) {
        return byScripts(trip, keys);
      }
    }
    return byName(trip, keys);
  }

  private CompletableFuture<List<Reading>> byName(Trip trip, List<Key> keys) {
    List<String> names = new ArrayList<>(keys.size());
    Set<String> tags = new LinkedHashSet<>();
    for (Key key : keys) {
      names.add(key.pieces().get(0));
      tags.addAll(key.tags());
    }
    if (!tags.isEmpty()) {
      names.add(epochKey);
      names.addAll(tags);
    }
    return values(trip, names)
        .thenApply(
            values -> {
              Map<String, byte @Nullable []> stamps = paired(names, values, keys.size());
              List<Reading> readings = new ArrayList<>(keys.size());
              for (int i = 0; i < keys.size(); i++) {
                readings.add(
                    Reading.of(names.get(i), Entry.parse(values.get(i)), epochKey, stamps));
              }
              return readings;
            });
  }

  private CompletableFuture<List<Reading>> byScripts(Trip trip, List<Key> keys) {
    boolean tagged = valuesHaveTags || keys.stream().anyMatch(key -> !key.tags().isEmpty());
    List<CompletableFuture<List<Object>>> replies = new ArrayList<>();
    for (int from = 0; from < keys.size(); from += KEYS_PER_SCRIPT) {
      List<String> names = new ArrayList<>(List.of(epochKey));
      List<Object> arguments = new ArrayList<>(List.of(horizonMillis, tagged ? 1 : 0));
      for (Key key : keys.subList(from, Math.min(keys.size(), from + KEYS_PER_SCRIPT))) {
        names.addAll(key.counters());
        names.addAll(key.tagSets());
        arguments.add("g".repeat(key.counters().size()) + "s".repeat(key.tagSets().size()));
        arguments.addAll(key.pieces());
      }
      replies.add(Script.READ.run(trip, names, arguments.toArray()));
    }
    return Trip.all(replies).thenApply(all -> Reading.ofScripts(all, tagged));
  }

  private CompletableFuture<List<Reading>> inSteps(Trip trip, List<Key> keys) {
    Set<String> counters = new LinkedHashSet<>();
    keys.forEach(key -> counters.addAll(key.counters()));
    return byKey(trip, List.copyOf(counters))
        .thenCompose(
            generations ->
                Trip.all(keys.stream().map(key -> inCluster(trip, key, generations)).toList()));
  }

  private CompletableFuture<Reading> inCluster(
      Trip trip, Key key, Map<String, byte @Nullable []> generations) {
    String name = key.name(generations);
    if (name == null) {
      return CompletableFuture.completedFuture(Reading.UNNAMED);
    }
    byte[] member = Script.bytes(name);
    if (key.tagSets().isEmpty()) {
      return entry(trip, member).thenApply(entry -> Reading.of(name, entry, epochKey, Map.of()));
    }
    // The sets come first. After the entry, they might show the membership of its successor.
    return Trip.all(
            key.tagSets().stream()
                .map(Script::bytes)
                .map(set -> trip.send(set, server -> server.zscore(set, member)))
                .toList())
        .thenCompose(
            scores ->
                entry(trip, member)
                    .thenApply(
                        entry ->
                            entry != null && !areMemberships(scores, entry)
                                ? new Reading(name, entry, Reading.State.PURGED)
                                : Reading.of(name, entry, epochKey, Map.of())));
  }

  /** A lower score is from an earlier load, which may have joined late and after an eviction. */
  private boolean areMemberships(List<Double> scores, Entry entry) {
    return scores.stream()
        .allMatch(score -> score != null && score.longValue() >= entry.began() + horizonMillis);
  }

  /** Checks the entries whose stamps were not at hand. */
  CompletableFuture<List<Reading>> stamps(Trip trip, List<Reading> readings) {
    Predicate<Reading> unchecked = reading -> reading.state() == Reading.State.UNCHECKED;
    Stream<String> tags =
        readings.stream()
            .filter(unchecked)
            .flatMap(reading -> requireNonNull(reading.entry()).tags().stream());
    return byKey(trip, Stream.concat(Stream.of(epochKey), tags).distinct().toList())
        .thenApply(
            stamps ->
                readings.stream()
                    .map(
                        each ->
                            unchecked.test(each)
                                ? Reading.of(
                                    requireNonNull(each.name()), each.entry(), epochKey, stamps)
                                : each)
                    .toList());
  }

  private static CompletableFuture<@Nullable Entry> entry(Trip trip, byte[] name) {
    return mget(trip, name).thenApply(values -> Entry.parse(values.get(0)));
  }

  private static CompletableFuture<Map<String, byte @Nullable []>> byKey(
      Trip trip, List<String> keys) {
    return keys.isEmpty()
        ? CompletableFuture.completedFuture(Map.of())
        : values(trip, keys).thenApply(values -> paired(keys, values, 0));
  }

  private static Map<String, byte @Nullable []> paired(
      List<String> keys, List<byte @Nullable []> values, int from) {
    Map<String, byte @Nullable []> pairs = new HashMap<>();
    for (int i = from; i < keys.size(); i++) {
      pairs.put(keys.get(i), values.get(i));
    }
    return pairs;
  }

  private static CompletableFuture<List<byte @Nullable []>> values(Trip trip, List<String> keys) {
    if (trip.link().isCluster()) {
      return Trip.all(
          keys.stream()
              .map(key -> mget(trip, Script.bytes(key)).thenApply(values -> values.get(0)))
              .toList());
    }
    byte[][] names = new byte[keys.size()][];
    Arrays.setAll(names, i -> Script.bytes(keys.get(i)));
    return mget(trip, names);
  }

  /** Unlike GET, this takes a key of another type for a missing one. */
  private static CompletableFuture<List<byte @Nullable []>> mget(Trip trip, byte[]... keys) {
    return trip.send(
        keys[0],
        server ->
            server.dispatch(
                CommandType.MGET,
                new ValueListOutput<>(ByteArrayCodec.INSTANCE),
                new CommandArgs<>(ByteArrayCodec.INSTANCE).addKeys(keys)));
  }
}
