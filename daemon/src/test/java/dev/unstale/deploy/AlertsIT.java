package dev.unstale.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Prometheus;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** The alert rules, on the made-up series of alerts.test.yml. */
class AlertsIT {
  private static final String CASES = "deploy/prometheus/alerts.test.yml";

  static List<JsonNode> alerts() {
    return Tools.yaml("deploy/prometheus/alerts.yml").findParents("alert");
  }

  @Test
  void fireWhenTheyShouldAndOnlyThen() {
    assertThat(Tools.run(0, Prometheus.promtool(), "test", "rules", Checkout.resolve(CASES)))
        .contains("SUCCESS");
  }

  @Test
  void areLoadedByTheDemosPrometheus() {
    Path config = Checkout.resolve("deploy/prometheus/prometheus.yml");

    assertThat(Tools.run(0, Prometheus.promtool(), "check", "config", config))
        .contains(alerts().size() + " rules found");
  }

  @Test
  void eachHasACaseAndAnEntryInTheRunbook() {
    List<String> names = alerts().stream().map(alert -> alert.get("alert").asText()).toList();

    assertThat(Tools.text("docs/runbook.md").lines().filter(line -> line.startsWith("## Unstale")))
        .containsExactlyElementsOf(names.stream().map(name -> "## " + name).toList());
    for (JsonNode alert : alerts()) {
      String name = alert.get("alert").asText();
      assertThat(Tools.text(CASES)).contains("alertname=\"" + name + "\"");
      assertThat(alert.at("/annotations/runbook").asText())
          .isEqualTo("docs/runbook.md#" + name.toLowerCase(Locale.ROOT));
    }
  }
}
