package dev.unstale.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ValkeyIT {
  @Test
  void aRestartGoesBackToTheLastSave() {
    try (var valkey = Valkey.start("--requirepass", "secret")) {
      var redis = valkey.redis();
      redis.set("key", "saved");
      redis.save();
      redis.set("key", "lost");

      valkey.restart();

      assertThat(redis.get("key")).isEqualTo("saved");
    }
  }

  @Test
  void aTlsServerIsTrustedThroughItsAuthority() {
    try (var certificates = Certificates.create();
        var valkey = Valkey.startTls(certificates)) {
      assertThat(valkey.redis().configGet("port")).containsEntry("port", "0");
    }
  }

  @Test
  void aSentinelFailsOverAndBack() {
    try (var group = ValkeySentinel.start()) {
      Valkey first = group.primary();

      group.failOver();
      group.primary().redis().set("key", "value");
      group.rejoin();
      group.primary().redis().waitForReplication(1, 10_000);
      group.failOver();

      assertThat(group.primary()).isSameAs(first);
      assertThat(first.redis().getdel("key")).isEqualTo("value");
    }
  }

  @Test
  void aKeyOutlivesAMigrationAndAFailover() {
    try (var cluster = ValkeyCluster.start(3, 1)) {
      String key = "k596"; // in slot 0
      cluster.redis().set(key, "value");
      Valkey target = cluster.masters().get(1);

      cluster.moveSlots(cluster.masterOf(key), target, 20);
      assertThat(cluster.masterOf(key)).isSameAs(target);
      target.redis().set(key, "moved");
      target.redis().waitForReplication(1, 10_000);
      cluster.failOver(target);

      assertThat(cluster.masters()).doesNotContain(target);
      assertThat(cluster.redis().get(key)).isEqualTo("moved");
    }
  }
}
