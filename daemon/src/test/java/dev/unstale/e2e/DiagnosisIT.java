package dev.unstale.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator can learn from a running daemon. */
class DiagnosisIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MAPPINGS =
      """
      repeat_after: 100ms
      tables:
        products:
          - { name: live, unlink: "product:${id}" }
          - { name: dead, unlink: "produkt:${id}" }
          - { name: pages, lookup: "SELECT 'a b&c:' || CAST(:id AS int) AS slug", unlink: "page:${slug}", sweep: "page:*" }
      """;

  @AutoClose private final Rig rig = new Rig();

  private void change(Daemon daemon) {
    rig.fill("product:7");
    rig.sql("UPDATE products SET version = 2 WHERE id = 7");
    rig.settle(daemon);
  }

  @Test
  void statusAndWhyTellALiveRuleFromADeadOne() throws IOException {
    Daemon daemon = rig.start(Rig.PRODUCTS, MAPPINGS);
    String before = Engine.endOfLog(rig.database);
    change(daemon);

    Daemon.Result status = daemon.verb("status");
    assertThat(status.exitCode()).isZero();
    assertThat(status.out())
        .startsWith("ready: the cache is fresh\n")
        .containsPattern("live +products +exact +1 +1 +1 +-")
        .containsPattern("dead +products +exact +1 +0 +1 +-");
    JsonNode json = JSON.readTree(daemon.verb("status", "--json").out());
    assertThat(json.at("/rules/0/keysRemoved").asInt()).isOne();
    Wait.until(
        () ->
            JSON.readTree(daemon.get("/status").body()).at("/lastMinute/lagP50Seconds").asDouble()
                > 0,
        "no lag is shown");
    assertThat(json.toString()).doesNotContain("product:7");

    assertThat(daemon.verb("why", "product:7").out())
        .containsPattern(
            "live +unlink on changes to products +\\S*mappings.yaml:4:7 +exact, last swept 2")
        .containsPattern("Z +unlink by live +update of products +at \\w+/\\w+")
        .doesNotContain("dead");
    JsonNode page = JSON.readTree(daemon.verb("why", "--json", "page:a b&c:7").out());
    assertThat(page.at("/rules/0/name").asText()).isEqualTo("pages");
    assertThat(page.at("/invalidations/0/operation").asText()).isEqualTo("update");
    assertThat(rig.isPast(page.at("/invalidations/0/position").asText(), before)).isTrue();
    assertThat(daemon.verb("why", "product:8").out())
        .contains("No change has invalidated it since");
    assertThat(daemon.verb("why", "product:x").out()).startsWith("No rule can produce this key.");

    rig.stop(daemon);
    assertThat(daemon.verb("status"))
        .isEqualTo(
            new Daemon.Result(
                1,
                "",
                "no daemon answers at "
                    + daemon.address()
                    + ": Connection refused; start it, or give its --http\n"));
  }

  @Test
  void metricsFollowTheRulesTheCacheAndAStall() {
    Daemon daemon = rig.start(Rig.PRODUCTS, MAPPINGS);
    rig.settle(daemon);
    IntStream.range(0, 50).forEach(i -> rig.redis().get("absent"));
    Wait.until(
        () -> daemon.metric("unstale_cache_misses_total") >= 50, "the misses were not counted");
    assertThat(daemon.get("/metrics").body())
        .contains("unstale_keys_removed_total{rule=\"dead\"} 0");

    daemon.mappings(MAPPINGS.replaceFirst(".*dead.*\n", ""));
    Wait.until(
        () -> !daemon.get("/metrics").body().contains("dead"), "a removed rule kept its meters");

    rig.cache.pause();
    Wait.until(Rig.PATIENCE, () -> daemon.metric("unstale_freshness_seconds") > 6, daemon::log);
    assertThat(daemon.get("/readyz").status()).isEqualTo(503);
    Wait.until(
        Rig.PATIENCE,
        () -> daemon.metric("unstale_retries_total{cause=\"cache\"}") > 0,
        daemon::log);
    assertThat(daemon.verb("status").exitCode()).isEqualTo(1);
    rig.cache.resume();
    Wait.until(Rig.PATIENCE, () -> daemon.metric("unstale_freshness_seconds") < 3, daemon::log);
    assertThat(daemon.log().lines()).allMatch(line -> line.matches("\\S+Z (INFO |WARN ) \\S.*"));
  }

  @Test
  void whyNeedsTheTokenThroughAProxyAndSlowClientsHoldNothingUp(@TempDir Path folder)
      throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "\uFEFF0123456789abcdef\r\n");
    Daemon daemon =
        rig.start(
            Rig.PRODUCTS, MAPPINGS, "--http-token-file", token.toString(), "--log-format", "json");
    for (int i = 0; i < 100; i++) {
      send(daemon, "GET /metrics HTTP/1.1\r\nHost: loc");
    }

    String why = "GET /why?key=k HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.1\r\n";
    assertThat(statusOf(send(daemon, why + "\r\n"))).isEqualTo("HTTP/1.1 401");
    assertThat(statusOf(send(daemon, why + "Authorization: Bearer 0123456789abcdef\r\n\r\n")))
        .isEqualTo("HTTP/1.1 200");
    assertThat(statusOf(send(daemon, "POST /status HTTP/1.1\r\n\r\n"))).isEqualTo("HTTP/1.1 405");
    change(daemon);
    assertThat(rig.present("product:7")).isEmpty();
    assertThat(daemon.log().lines())
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThat(JSON.readTree(line).fieldNames())
                    .toIterable()
                    .containsExactly("time", "level", "message"));
  }

  private Socket send(Daemon daemon, String request) throws IOException {
    Socket socket =
        rig.own(
            new Socket(
                InetAddress.getLoopbackAddress(),
                URI.create("http://" + daemon.address()).getPort()));
    socket.setSoTimeout((int) Rig.PATIENCE.toMillis());
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static String statusOf(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(12), UTF_8);
  }
}
