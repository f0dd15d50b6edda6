package dev.unstale.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import dev.unstale.testkit.Valkey;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WritesIT {
  @AutoClose private final Valkey server = Valkey.start();

  @AutoClose
  private final Cache cache =
      new Cache(
          CacheAddress.parse(server.url(), null, new CacheAddress.Tls(null, null, null)), "test");

  private final RedisCommands<String, String> redis = server.redis();

  private void apply(Action.Kind kind, Duration ttl, String... keys) {
    List<Command> commands =
        Stream.of(keys)
            .map(key -> new Command(new Action(kind, ttl, Duration.ZERO), key, null))
            .toList();
    try (CacheConnection connection = cache.connect()) {
      connection
          .apply(commands, new Pass(Pass.Stage.EARLY, 1, false), Tally.NONE)
          .completed()
          .join();
    }
  }

  @Test
  void aStampIsLaterThanTheMillisecondThatItWasAskedInAndNeverGoesBack() {
    redis.set("ahead", "9999999999999");
    List<String> time = redis.time();

    apply(Action.Kind.STAMP, Duration.ZERO, "new", "ahead");

    assertThat(Long.parseLong(redis.get("new")))
        .isGreaterThan(Long.parseLong(time.get(0)) * 1000 + Long.parseLong(time.get(1)) / 1000);
    assertThat(redis.get("ahead")).isEqualTo("9999999999999");
  }

  @Test
  void countersAndStampsKeepTheirExpiryUnlessTheRuleGivesOne() {
    for (Action.Kind kind : List.of(Action.Kind.INCR, Action.Kind.STAMP)) {
      redis.set("kept", "0");
      redis.expire("kept", 1000);

      apply(kind, Duration.ZERO, "kept", "endless" + kind);
      apply(kind, Duration.ofSeconds(100), "given" + kind);

      assertThat(redis.ttl("kept")).isBetween(900L, 1000L);
      assertThat(redis.ttl("endless" + kind)).isEqualTo(-1);
      assertThat(redis.ttl("given" + kind)).isBetween(1L, 100L);
    }
  }
}
