package dev.unstale.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Prometheus;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The dashboard and the alerts, on a real Prometheus that scrapes a loaded daemon and its standby.
 */
class DashboardIT {
  private static final Pattern SERIES = Pattern.compile("\\b(unstale_\\w+|up)\\b(\\{[^}]*})?");
  private static final String SCHEMA =
      """
      CREATE TABLE products (id int PRIMARY KEY, slug text, price int);
      CREATE TABLE reviews (id serial PRIMARY KEY, product_id int);
      INSERT INTO products VALUES (1, 'kettle', 0), (2, 'teapot', 0);
      """;
  private static final String MAPPINGS =
      """
      repeat_after: 100ms
      tables:
        products:
          unlink: ["product:${id}", "page:${slug}"]
          audit: { key: "product:${id}", fields: { slug: slug }, after: 500ms }
        reviews:
          lookup: SELECT slug FROM products WHERE id = :product_id
          unlink: "page:${slug}"
      """;

  private final JsonNode dashboard =
      Attempt.get(() -> Tools.JSON.readTree(Tools.text("deploy/grafana/dashboards/unstale.json")));

  @Test
  void everyQueryHasDataAndTheVerdictFollowsTheCache() {
    try (var database = Postgres.start();
        var replica = database.replica();
        var cache = Valkey.start();
        var active = Daemon.of(database.url(), cache.url(), MAPPINGS, "--replica", replica.url());
        var standby = Daemon.of(database.url(), cache.url(), MAPPINGS, "--replica", replica.url());
        var prometheus = Prometheus.scraping(1, active, standby)) {
      database.sql(SCHEMA);
      active.setup().start();
      standby.launch();

      for (String query : queries()) {
        Wait.until(
            Tools.PATIENCE,
            () -> {
              boolean answered =
                  values(prometheus, query).stream().anyMatch(value -> !value.equals("NaN"));
              if (!answered) {
                load(database, cache);
              }
              return answered;
            },
            () -> "no data for " + query + ": " + prometheus.query(query));
      }
      awaitVerdict(prometheus, "FRESH");
      awaitFiring(prometheus, List.of());
      checkConventions(active);
      checkConventions(standby);

      cache.kill();
      awaitVerdict(prometheus, "STALE: NO DAEMON");
      awaitFiring(prometheus, List.of("UnstaleNoActiveDaemon"));
    }
  }

  /** The panels' queries, and each series that one of them or an alert selects. */
  private List<String> queries() {
    List<String> panels = dashboard.findValuesAsText("expr");
    Stream<String> alerts = AlertsIT.alerts().stream().map(alert -> alert.get("expr").asText());
    Stream<String> series =
        Stream.concat(panels.stream(), alerts)
            .flatMap(query -> SERIES.matcher(query).results())
            .map(MatchResult::group);
    assertThat(panels).hasSizeGreaterThanOrEqualTo(dashboard.get("panels").size());
    return Stream.concat(series, panels.stream()).distinct().toList();
  }

  /** The product rests for 2 s between changes, so that it can be audited. */
  private static void load(Postgres database, Valkey cache) throws InterruptedException {
    cache.redis().set("page:teapot", "cached");
    cache.redis().mget("page:teapot", "page:none");
    database.sql("INSERT INTO reviews (product_id) VALUES (2)");
    int price = LocalTime.now(ZoneOffset.UTC).getSecond() / 2;
    database.sql("UPDATE products SET price = %d WHERE id = 1 AND price <> %1$d".formatted(price));
    cache.redis().set("product:1", "{\"slug\": \"kettle\"}");
    Thread.sleep(50);
  }

  private static void checkConventions(Daemon daemon) {
    String metrics = daemon.get("/metrics").body();
    assertThat(metrics).contains("unstale_active");
    Path file = Attempt.get(() -> Files.writeString(daemon.folder().resolve("metrics"), metrics));
    assertThat(
            Tools.run(
                0, "/bin/sh", "-c", "\"$0\" check metrics <\"$1\"", Prometheus.promtool(), file))
        .isEmpty();
  }

  private void awaitVerdict(Prometheus prometheus, String text) {
    JsonNode panel = dashboard.at("/panels/0");
    JsonNode texts = panel.at("/fieldConfig/defaults/mappings/0/options");
    String query = panel.at("/targets/0/expr").asText();
    await(
        () ->
            values(prometheus, query).stream()
                .map(value -> texts.get(value).get("text").asText())
                .toList(),
        List.of(text));
  }

  /** Alerts on a rate are left out: a busy machine can cause lag or a retry that they remember. */
  private static void awaitFiring(Prometheus prometheus, List<String> names) {
    await(
        () ->
            AlertsIT.alerts().stream()
                .filter(alert -> !alert.get("expr").asText().contains("rate("))
                .filter(alert -> !values(prometheus, alert.get("expr").asText()).isEmpty())
                .map(alert -> alert.get("alert").asText())
                // It joins the other once the outage has lasted.
                .filter(name -> names.isEmpty() || !name.equals("UnstaleHeartbeatStale"))
                .toList(),
        names);
  }

  private static void await(Supplier<List<String>> found, List<String> expected) {
    Wait.until(
        Tools.PATIENCE,
        () -> found.get().equals(expected),
        () -> "expected " + expected + " but found " + found.get());
  }

  private static List<String> values(Prometheus prometheus, String query) {
    String answer =
        prometheus.query(query.replace("$job", "unstale").replace("$__rate_interval", "1m"));
    return Attempt.get(() -> Tools.JSON.readTree(answer)).findValues("value").stream()
        .map(sample -> sample.get(1).asText())
        .toList();
  }
}
