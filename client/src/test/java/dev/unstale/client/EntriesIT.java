package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Wait;
import io.lettuce.core.SetArgs;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is stored, and for how long. */
class EntriesIT {
  @AutoClose private final Rig rig = new Rig(Topology.STANDALONE);

  record Product(String name, BigDecimal price, ZonedDateTime added) {}

  @Test
  void oneLineCachesARecord() {
    var product =
        new Product(
            "Kettle \"ü\"\n",
            new BigDecimal("39.00"),
            ZonedDateTime.parse("2026-01-02T03:04:05+01:00[Europe/Paris]"));
    rig.unstale.get("product:7", Duration.ofHours(1), Product.class, () -> product);

    assertThat(rig.unstale.get("product:7", Duration.ofHours(1), Product.class, () -> null))
        .isEqualTo(product);
  }

  @Test
  void livesAreSpreadOutAndShorterForNotFound() {
    LongSummaryStatistics seconds =
        IntStream.range(0, 100)
            .mapToLong(
                n -> {
                  rig.family.get(Key.of("key:" + n), () -> "value");
                  return rig.redis.ttl("key:" + n);
                })
            .summaryStatistics();
    rig.family.get(Key.of("absent"), () -> null);

    assertThat(seconds.getMin()).isBetween(3200L, 3400L);
    assertThat(seconds.getMax()).isBetween(3450L, 3600L);
    assertThat(rig.redis.ttl("absent")).isBetween(40L, 60L);
    assertThat(rig.family.get(Key.of("absent"), Rig::noLoad)).isNull();
  }

  @Test
  void aMissingCounterIsSeededWithTheClock() {
    long before = rig.micros();
    rig.family.get(Key.of("list:g").generation("gen").then(":page:2"), () -> "value");

    assertThat(Long.parseLong(rig.redis.get("gen"))).isBetween(before, rig.micros());
    assertThat(rig.redis.ttl("gen")).isGreaterThan(3600);
    assertThat(rig.redis.exists("list:g" + rig.redis.get("gen") + ":page:2")).isOne();
  }

  @Test
  void aTagSetExpiresAndDropsMembersThatHave() {
    rig.redis.zadd("set", 1.0, "long gone");

    rig.family.get(Key.of("member").in("set"), () -> "value");

    assertThat(rig.redis.zrange("set", 0, -1)).containsExactly("member");
    assertThat(rig.redis.pttl("set")).isGreaterThan(rig.redis.pttl("member"));
  }

  @Test
  void aLargeValueIsCompressedAndOneOverTheLimitIsNotStored() {
    String large = "text ".repeat(100_000);
    rig.family.get(Key.of("large"), () -> large);

    assertThat(rig.redis.strlen("large")).isLessThan(10_000);
    assertThat(rig.family.get(Key.of("large"), Rig::noLoad)).isEqualTo(large);
    assertThat(rig.family(Rig.HOUR.withMaxBytes(1000)).get(Key.of("huge"), () -> large))
        .isEqualTo(large);
    Wait.until(() -> rig.redis.exists("huge") == 0, "the lease stays");
    assertThat(rig.count("refused.fills", "cause", "too_large")).isOne();
  }

  @Test
  void whateverElseAKeyHoldsIsAMissAndIsReplaced() {
    List<String> foreign =
        List.of(
            "",
            "{\"old\": 1}",
            "u1 ",
            "u1 V abc",
            "u1 L abc ",
            "u1 V abc 1 9999999999999 0 5\none\n",
            "u1 V abc 1 9999999999999 0 0\n{",
            "u1 Z abc 1 9999999999999 0 0\nplain");
    foreign.forEach(text -> rig.redis.set("key:" + text, text));
    rig.redis.hset("key:hash", "field", "value");

    for (String name : Stream.concat(foreign.stream(), Stream.of("hash")).toList()) {
      assertThat(rig.family.get(Key.of("key:" + name), () -> "new")).isEqualTo("new");
      assertThat(rig.family.get(Key.of("key:" + name), () -> "not stored"))
          .as(name)
          .isEqualTo("new");
    }
  }

  /** The scripts and the parser must agree on every id, or a reader would wait for no one. */
  @Test
  void noDamageToAnEntryKeepsItsKeyFromBeingFilled() {
    Random random = new Random(1);
    String alphabet = "u1 VZNaF09\n-";
    for (int i = 0; i < 300; i++) {
      var text =
          new StringBuilder("u1 V " + "a".repeat(1 + random.nextInt(62)) + " 1 2 3 1\ntag\n7");
      text.setCharAt(
          random.nextInt(text.length()), alphabet.charAt(random.nextInt(alphabet.length())));
      text.setLength(random.nextBoolean() ? text.length() : random.nextInt(text.length()));
      rig.redis.set("key", text.toString());

      rig.family.get(i % 2 == 0 ? Key.of("key") : Key.of("key").in("set"), () -> "new");

      assertThat(rig.redis.get("key")).as(text.toString()).endsWith("\"new\"");
    }
  }

  @Test
  void aStampOutlivesItsEntriesAndOneWithoutExpiryGetsNone() {
    rig.redis.set("lasting", "1");
    rig.redis.set("short", "1", SetArgs.Builder.ex(60));

    rig.family.get(Key.of("key").tag("lasting").tag("short"), () -> "value");

    assertThat(rig.redis.ttl("short")).isGreaterThan(3600);
    assertThat(List.of(rig.redis.ttl("lasting"), rig.redis.ttl(Rig.EPOCH))).containsOnly(-1L);
  }

  @Test
  void aBatchOfAnySizeIsLoadedAThousandKeysAtATime() {
    List<Key> keys = IntStream.range(0, 2100).mapToObj(n -> Key.of("key:" + n)).toList();
    List<Integer> sizes = new ArrayList<>();
    BulkLoader<String, RuntimeException> loader =
        misses -> {
          sizes.add(misses.size());
          return keys.stream().collect(Collectors.toMap(key -> key, Key::toString));
        };

    assertThat(rig.family.getAll(keys.subList(0, 2001), loader)).hasSize(2001);
    assertThat(rig.family.getAll(keys, loader)).hasSize(2100).containsEntry(keys.get(7), "key:7");
    assertThat(sizes).containsExactly(1000, 1000, 1, 99);
  }
}
