package dev.unstale.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A Prometheus server that scrapes daemons, as the job "unstale". */
public final class Prometheus implements AutoCloseable {
  private final Scratch folder = Scratch.create("prometheus");
  private final String address = "127.0.0.1:" + Ports.free();
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Child server;

  private Prometheus(int seconds, List<String> targets) {
    folder.write(
        "prometheus.yml",
        """
        global: { scrape_interval: %ds, scrape_timeout: 1s }
        scrape_configs: [{ job_name: unstale, static_configs: [{ targets: ['%s'] }] }]
        """
            .formatted(seconds, String.join("', '", targets)));
    var command =
        new ProcessBuilder(Programs.prometheus().toString()).directory(folder.path().toFile());
    command
        .command()
        .addAll(
            List.of(
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=" + address));
    server = Child.start(command, folder.path().resolve("log"));
    server.awaitServing("Prometheus", () -> get("/-/ready").statusCode() == 200);
  }

  public static Prometheus scraping(int everySeconds, Daemon... daemons) {
    return new Prometheus(everySeconds, Stream.of(daemons).map(Daemon::address).toList());
  }

  public static Path promtool() {
    return Programs.prometheus().resolveSibling("promtool");
  }

  /** The JSON answer to an instant query. A query that Prometheus refuses is an error. */
  public String query(String expression) {
    HttpResponse<String> reply = get("/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8));
    if (reply.statusCode() != 200) {
      throw new IllegalStateException(expression + ": " + reply.body());
    }
    return reply.body();
  }

  private HttpResponse<String> get(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address + path))
            .timeout(Wait.PATIENCE)
            .build();
    return Attempt.get(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
  }

  @Override
  public void close() {
    server.close();
    folder.close();
  }
}
