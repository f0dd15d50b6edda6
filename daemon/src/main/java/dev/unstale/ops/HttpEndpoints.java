package dev.unstale.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.unstale.pipeline.Health;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves health and metrics on threads of its own. Nothing here changes any state. */
public final class HttpEndpoints implements AutoCloseable {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";
  private static final int THREADS = 8;

  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, job -> new Thread(job, "http"));
  private final Supplier<Health> health;
  private final PrometheusMeterRegistry registry;

  /** Starts listening. */
  public HttpEndpoints(
      InetSocketAddress address, Supplier<Health> health, PrometheusMeterRegistry registry)
      throws IOException {
    // A client that never finishes its request must not keep a thread from the probes.
    System.setProperty("sun.net.httpserver.maxReqTime", "5");
    System.setProperty("sun.net.httpserver.maxRspTime", "30");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    this.health = health;
    this.registry = registry;
    this.server = HttpServer.create(address, 0);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
        exchange.getResponseHeaders().set("Allow", "GET, HEAD");
        reply(exchange, 405, TEXT, "only GET and HEAD are served\n");
        return;
      }
      switch (exchange.getRequestURI().getPath()) {
        case "/livez" -> reply(exchange, 200, TEXT, "alive, " + health.get().reason() + "\n");
        case "/readyz" -> {
          Health now = health.get();
          reply(exchange, now.ready() ? 200 : 503, TEXT, now.reason() + "\n");
        }
        case "/metrics" -> reply(exchange, 200, PROMETHEUS, registry.scrape());
        default -> reply(exchange, 404, TEXT, "try /livez, /readyz or /metrics\n");
      }
    }
  }

  private static void reply(HttpExchange exchange, int status, String type, String body)
      throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, head ? -1 : bytes.length);
    if (!head) {
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
