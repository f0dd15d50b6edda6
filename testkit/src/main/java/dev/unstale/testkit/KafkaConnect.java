package dev.unstale.testkit;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;

/** A throwaway Kafka Connect worker that has Debezium's connectors. */
public final class KafkaConnect implements AutoCloseable {
  private final Scratch folder = Scratch.create("connect");
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final int port = Ports.free();
  private final Child worker;

  KafkaConnect(String broker, KafkaJars.Tuning tuning) {
    Path settings =
        folder.write(
            "worker.properties",
            """
            bootstrap.servers=%s
            listeners=http://127.0.0.1:%d
            key.converter=org.apache.kafka.connect.json.JsonConverter
            value.converter=org.apache.kafka.connect.json.JsonConverter
            offset.storage.file.filename=offsets
            offset.flush.interval.ms=2000
            plugin.discovery=service_load
            """
                .formatted(broker, port));
    this.worker =
        KafkaJars.start(
            folder, tuning, "org.apache.kafka.connect.cli.ConnectStandalone", settings.toString());
    worker.awaitServing("Kafka Connect", () -> call("GET", "/health", "").statusCode() == 200);
  }

  /** Starts a connector from its configuration in JSON. Closing the result deletes it. */
  public AutoCloseable run(String name, String configuration) {
    String path = "/connectors/" + name;
    HttpResponse<String> answer = call("PUT", path + "/config", configuration);
    if (answer.statusCode() / 100 != 2) {
      throw new IllegalStateException("Kafka Connect refuses the connector: " + answer.body());
    }
    Wait.until(
        Wait.PATIENCE,
        () -> call("GET", path + "/status", "").body().matches("(?s).*\"tasks\".*RUNNING.*"),
        () -> call("GET", path + "/status", "").body() + "\n" + log());
    return () -> call("DELETE", path, "");
  }

  public String log() {
    return worker.log();
  }

  private HttpResponse<String> call(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json")
            .timeout(Wait.PATIENCE)
            .build();
    return Attempt.get(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
  }

  @Override
  public void close() {
    worker.close();
    folder.close();
  }
}
