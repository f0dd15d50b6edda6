package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unstale.testkit.Certificates;
import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import io.lettuce.core.SslOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a connection needs, and what a hit asks of it. */
class ConnectionsIT {
  private static final WhenUnsure LOAD = WhenUnsure.loadFromDatabase(3);

  @Test
  void aHitIsOneCommandOnOneServerAndTheMarkRidesAlong() {
    try (Rig rig = new Rig(Topology.STANDALONE)) {
      List<Key> batch =
          IntStream.range(0, 50).mapToObj(n -> Key.of("key:" + n).tag("stamp:" + n)).toList();
      Family<String> lists = rig.family.withTagsOf(value -> List.of("stamp:1"));
      List<Runnable> reads =
          List.of(
              () -> rig.family.get(Key.of("plain"), () -> "value"),
              () ->
                  rig.family.get(
                      Key.of("list:g").generation("gen").tag("one").tag("two").in("set"),
                      () -> "value"),
              () -> lists.get(Key.of("list"), () -> "value"),
              () -> rig.family.getAll(batch, keys -> Map.of()));
      // The batch seeds the stamp that only the list's value tells.
      reads.get(3).run();
      for (Runnable read : reads) {
        read.run();
        long before = stat(rig, "total_writes_processed:") - stat(rig, "cmdstat_pttl:calls=");

        for (int i = 0; i < 100; i++) {
          read.run();
        }

        // The mark's reply may travel alone, though nothing waits for it to send the read.
        assertThat(stat(rig, "total_writes_processed:") - stat(rig, "cmdstat_pttl:calls=") - before)
            .isBetween(100L - 2, 100L + 2);
      }
    }
  }

  @Test
  void theDocumentedAclIsEnoughOverTls() throws IOException {
    String acl =
        Files.readString(Checkout.resolve("docs/client.md"))
            .replaceFirst("(?s).*\nACL SETUSER ([^\n]*).*", "--user $1");
    try (Certificates certificates = Certificates.create();
        Valkey cache = Valkey.startTls(certificates, acl.split(" "));
        Rig rig =
            new Rig(
                cache.url().replace("://", "://shop:PASSWORD@"),
                cache.redis(),
                LOAD,
                builder ->
                    builder
                        .inProcess(10)
                        .tls(
                            SslOptions.builder()
                                .trustManager(certificates.authority().toFile())
                                .build()))) {
      Key key = Key.of("list:g").generation("gen").tag("stamp").in("set");
      rig.redis.zadd("set", 1.0, "long gone");
      rig.family(Rig.HOUR.withMaxBytes(1)).get(key, () -> "too large");

      Wait.until(
          () ->
              "value".equals(rig.family.get(key, () -> "value"))
                  && rig.count("reads", "result", "in_process_hit") > 0,
          "not kept");

      // Lettuce does without giving its name, for which Redis 7.0 has no permission to grant.
      assertThat(cache.redis().aclLog())
          .allMatch(denial -> "client|setinfo".equals(denial.get("object")));
    }
  }

  @Test
  void aBadUrlIsRefusedWithoutItsPassword() {
    assertThatThrownBy(
            () -> Unstale.builder("redis://:secret@127.0.0.1:port", LOAD).build().close())
        .hasMessage(
            "expected a URL such as redis://host:6379/0 or redis-sentinel://host:26379/0#master");
  }

  private static long stat(Rig rig, String label) {
    return Long.parseLong(rig.redis.info("all").replaceFirst("(?s).*" + label + "(\\d+).*", "$1"));
  }
}
