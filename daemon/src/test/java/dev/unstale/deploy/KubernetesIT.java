package dev.unstale.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Two real daemons with the example's files and variables, asked what the kubelet would ask. */
class KubernetesIT {
  private static final String FOLDER = "deploy/kubernetes/";
  private static final JsonNode CONTAINER =
      Tools.yaml(FOLDER + "unstale.yaml").at("/0/spec/template/spec/containers/0");

  @Test
  void bothPodsPassEveryProbeAndAnOutageFailsOnlyReadiness() throws IOException {
    try (var database = Postgres.start();
        var cache = Valkey.start();
        var root = Scratch.create("pod");
        var active = pod(root, database, cache);
        var standby = pod(root, database, cache)) {
      database.sql("CREATE TABLE products (id int PRIMARY KEY)");
      mountVolumes(root);
      active.setup().start();
      standby.launch();

      for (Daemon pod : List.of(active, standby)) {
        awaitProbe(pod, "startupProbe", 200);
        awaitProbe(pod, "readinessProbe", 200);
      }
      assertThat(standby.get("/readyz").body()).startsWith("standby");

      cache.kill();
      for (Daemon pod : List.of(active, standby)) {
        awaitProbe(pod, "readinessProbe", 503);
        awaitProbe(pod, "livenessProbe", 200);
      }
    }
  }

  /** The flags for the servers and the port win over the example's. */
  private static Daemon pod(Scratch root, Postgres database, Valkey cache) {
    Map<String, String> variables = new HashMap<>();
    for (JsonNode variable : CONTAINER.get("env")) {
      variables.put(
          variable.get("name").asText(),
          variable.get("value").asText().replaceFirst("^/", root.path() + "/"));
    }
    Daemon pod =
        Daemon.of(
            database.url(),
            cache.url().replace("//", "//default@"),
            "",
            "--mappings",
            variables.get("UNSTALE_MAPPINGS"));
    variables.forEach(pod::env);
    return pod;
  }

  private static void mountVolumes(Scratch root) throws IOException {
    for (JsonNode mount : CONTAINER.get("volumeMounts")) {
      Path folder = Files.createDirectories(Path.of(root.path() + mount.get("mountPath").asText()));
      String volume = mount.get("name").asText();
      if (volume.equals("secrets")) {
        for (String secret : List.of("database-password", "cache-password", "http-token")) {
          Files.writeString(folder.resolve(secret), "a-secret-that-is-long-enough-for-a-token\n");
        }
      } else if (!volume.equals("tmp")) {
        Files.writeString(folder.resolve(volume + ".yaml"), Tools.text(FOLDER + volume + ".yaml"));
      }
    }
  }

  private static void awaitProbe(Daemon pod, String probe, int status) {
    String path = CONTAINER.get(probe).at("/httpGet/path").asText();
    Wait.until(
        Tools.PATIENCE,
        () -> pod.get(path).status() == status,
        () -> probe + ": " + pod.get(path) + "\n" + pod.log());
  }
}
