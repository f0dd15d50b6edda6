package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An invalidation at each point of a read, on each kind of cache. */
class InterleavingsIT {
  @ParameterizedTest
  @EnumSource(Topology.class)
  void anInvalidationAfterTheFillEndsTheEntry(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      for (Invalidation each : Invalidation.values()) {
        rig.family.get(each.key(), () -> "old");
        assertThat(rig.family.get(each.key(), Rig::noLoad)).isEqualTo("old");

        each.apply(rig);

        assertThat(rig.family.get(each.key(), () -> "new")).as(each.name()).isEqualTo("new");
        assertThat(rig.family.get(each.key(), Rig::noLoad)).isEqualTo("new");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void aLoadThatAnInvalidationOvertakesIsNeverServed(Topology topology) {
    for (String old : new String[] {"old", null}) {
      try (Rig rig = new Rig(topology)) {
        for (Invalidation each : Invalidation.values()) {
          rig.family.get(
              each.key(),
              () -> {
                each.apply(rig);
                return old;
              });

          assertThat(rig.family.get(each.key(), () -> "new")).as(each.name()).isEqualTo("new");
        }
        // Only a lease can be refused. The others are stored, and never believed.
        assertThat(rig.count("refused.fills", "cause", "invalidated")).isEqualTo(2);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void aStalledLoadDoesNotReplaceTheOneAfterIt(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      for (Invalidation each :
          List.of(Invalidation.UNLINK, Invalidation.BUMP, Invalidation.PURGE)) {
        rig.family.get(
            each.key(),
            () -> {
              each.apply(rig);
              rig.family.get(each.key(), () -> "new");
              return "old";
            });

        assertThat(rig.family.get(each.key(), Rig::noLoad)).as(each.name()).isEqualTo("new");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void aStampThatIsSeededAgainRevivesNothing(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      Key page = Key.of("page").tag("stamp");
      rig.family.get(page, () -> "old");
      rig.stamp("stamp");
      rig.redis.del("stamp");
      rig.family.get(Key.of("another").tag("stamp"), () -> "seeds it");

      assertThat(rig.family.get(page, () -> "new")).isEqualTo("new");
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void aStalledReaderThatJoinsAnEvictedSetRevivesNothing(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      Key member = Key.of("member").in("set");
      rig.family.lookUp(member, Duration.ZERO);
      double lateJoin = rig.redis.zscore("set", "member");
      rig.redis.unlink("member");
      rig.nextMillisecond();
      rig.family.get(member, () -> "old");

      rig.redis.del("set");
      rig.redis.zadd("set", lateJoin, "member");

      assertThat(rig.family.get(member, () -> "new")).isEqualTo("new");
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void anEntrysTagsCountForAReaderThatNamesNone(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      for (Key key : List.of(Key.of("plain"), Key.of("list:g").generation("gen"))) {
        rig.family.get(key.tag("stamp"), () -> "old");
        assertThat(rig.family.get(key, Rig::noLoad)).isEqualTo("old");

        rig.stamp("stamp");

        assertThat(rig.family.get(key, () -> "new")).isEqualTo("new");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void aTagThatOnlyTheValueTellsCountsFromTheStartOfTheLoad(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      Family<String> lists = rig.family.withTagsOf(value -> List.of("stamp:7"));
      Key list = Key.of("list");
      rig.stamp(Rig.EPOCH);
      lists.get(
          list,
          () -> {
            rig.stamp("stamp:7");
            return "old";
          });

      assertThat(lists.get(list, () -> "new")).isEqualTo("new");
      assertThat(lists.get(list, Rig::noLoad)).isEqualTo("new");
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void aBatchLoadsItsMissesTogetherAndRefusesOnlyWhatChanged(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      List<Key> keys = Stream.of("hit", "miss", "changed", "absent").map(Key::of).toList();
      rig.family.get(keys.get(0), () -> "cached");

      Map<Key, String> first =
          rig.family.getAll(
              keys,
              misses -> {
                assertThat(misses).containsExactlyElementsOf(keys.subList(1, 4));
                rig.redis.unlink("changed");
                return Map.of(keys.get(1), "loaded", keys.get(2), "old");
              });
      Map<Key, String> second =
          rig.family.getAll(keys, misses -> Map.of(misses.get(misses.size() - 1), "new"));

      assertThat(first)
          .isEqualTo(Map.of(keys.get(0), "cached", keys.get(1), "loaded", keys.get(2), "old"));
      assertThat(second)
          .isEqualTo(Map.of(keys.get(0), "cached", keys.get(1), "loaded", keys.get(2), "new"));
    }
  }

  @ParameterizedTest
  @EnumSource(Topology.class)
  void aBatchOfMixedKeysReloadsExactlyWhatWasInvalidated(Topology topology) {
    try (Rig rig = new Rig(topology)) {
      Random random = new Random(1);
      Map<Key, List<String>> sources = new LinkedHashMap<>();
      for (int n = 0; n < 250; n++) {
        Key key = Key.of("key:" + n + ":");
        List<String> own =
            random
                .ints(random.nextInt(4), 0, 60)
                .distinct()
                .mapToObj(source -> List.of("gen:", "stamp:", "set:").get(source % 3) + source)
                .toList();
        for (String source : own) {
          key =
              source.startsWith("gen")
                  ? key.generation(source).then(":")
                  : source.startsWith("set") ? key.in(source) : key.tag(source);
        }
        sources.put(key, own);
      }
      Set<Key> loaded = new HashSet<>();
      BulkLoader<String, RuntimeException> loader =
          keys -> {
            loaded.addAll(keys);
            return keys.stream().collect(Collectors.toMap(key -> key, Key::toString));
          };
      Map<Key, String> values = rig.family.getAll(sources.keySet(), loader);

      for (int round = 0; round < 10; round++) {
        List<String> all = sources.values().stream().flatMap(List::stream).toList();
        String evicted = all.get(random.nextInt(all.size()));
        rig.redis.del(evicted);
        loaded.clear();

        assertThat(rig.family.getAll(sources.keySet(), loader)).isEqualTo(values);
        assertThat(loaded)
            .isEqualTo(
                sources.keySet().stream()
                    .filter(key -> sources.get(key).contains(evicted))
                    .collect(Collectors.toSet()));
      }
    }
  }
}
