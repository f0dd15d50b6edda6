package dev.unstale.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.unstale.mapping.Durations;
import dev.unstale.pipeline.Daemon;
import dev.unstale.pipeline.Health;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Serves health and metrics on threads of its own. Nothing here changes any state. */
public final class HttpEndpoints implements AutoCloseable {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final int THREADS = 8;

  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, job -> new Thread(job, "http"));
  private final Daemon daemon;
  private final PrometheusMeterRegistry registry;

  /** Starts listening. */
  public HttpEndpoints(InetSocketAddress address, Daemon daemon, PrometheusMeterRegistry registry)
      throws IOException {
    // A client that never finishes its request must not keep a thread from the probes.
    System.setProperty("sun.net.httpserver.maxReqTime", "5");
    System.setProperty("sun.net.httpserver.maxRspTime", "60");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    this.daemon = daemon;
    this.registry = registry;
    this.server = HttpServer.create(address, 0);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  private void answer(HttpExchange exchange) {
    if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      reply(exchange, 405, TEXT, "only GET and HEAD are served\n");
      return;
    }
    Health health = daemon.health();
    switch (exchange.getRequestURI().getPath()) {
      case "/livez" -> reply(exchange, 200, TEXT, "alive, " + health.reason() + "\n");
      case "/readyz" -> reply(exchange, health.ready() ? 200 : 503, TEXT, health.reason() + "\n");
      case "/metrics" -> reply(exchange, 200, PROMETHEUS, registry.scrape());
      case "/await" -> await(exchange);
      default -> reply(exchange, 404, TEXT, "try /livez, /readyz, /metrics or /await\n");
    }
  }

  /** Holds no thread while it waits. */
  @SuppressWarnings("FutureReturnValueIgnored") // Every outcome becomes a reply.
  private void await(HttpExchange exchange) {
    CompletableFuture<Void> done;
    try {
      Duration timeout = Durations.parse(parameter(exchange, "timeout").orElse("2s"));
      if (timeout.compareTo(LONGEST_WAIT) > 0) {
        throw new IllegalArgumentException(
            "the timeout may be " + LONGEST_WAIT.toSeconds() + "s at most");
      }
      done =
          daemon.await(
              parameter(exchange, "position")
                  .orElseThrow(
                      () ->
                          new IllegalArgumentException(
                              "give a position, as in /await?position=0/16B3748")),
              timeout);
    } catch (IllegalArgumentException e) {
      done = CompletableFuture.failedFuture(e);
    }
    done.whenCompleteAsync(
        (none, failure) -> {
          if (failure == null) {
            reply(exchange, 200, TEXT, "invalidated\n");
          } else if (failure instanceof TimeoutException) {
            reply(
                exchange,
                504,
                TEXT,
                "not invalidated in time; the daemon says: " + daemon.health().reason() + "\n");
          } else {
            reply(
                exchange,
                failure instanceof IllegalArgumentException ? 400 : 503,
                TEXT,
                failure.getMessage() + "\n");
          }
        },
        threads);
  }

  private static Optional<String> parameter(HttpExchange exchange, String name) {
    return Pattern.compile("&")
        .splitAsStream(Objects.toString(exchange.getRequestURI().getRawQuery(), ""))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }

  private static void reply(HttpExchange exchange, int status, String type, String body) {
    try (exchange) {
      byte[] bytes = body.getBytes(UTF_8);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.getResponseHeaders().set("Content-Type", type);
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.sendResponseHeaders(status, head ? -1 : bytes.length);
      if (!head) {
        exchange.getResponseBody().write(bytes);
      }
    } catch (IOException e) {
      // The client has gone.
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
