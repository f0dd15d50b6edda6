package dev.unstale.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.unstale.mapping.Durations;
import dev.unstale.pipeline.Daemon;
import dev.unstale.pipeline.Health;
import dev.unstale.pipeline.Role;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What each path answers. Nothing here changes any state. */
final class Routes {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  private final Map<String, Supplier<Reply>> shared = new HashMap<>();
  private final Daemon daemon;
  private final Reports reports;
  private final Access access;

  Routes(Daemon daemon, Reports reports, PrometheusMeterRegistry registry, Access access) {
    this.daemon = daemon;
    this.reports = reports;
    this.access = access;
    share("/metrics", () -> new Reply(200, "text/plain; version=0.0.4", registry.scrape()));
    share("/status", () -> Reply.json(reports.status()));
    share("/trend", () -> Reply.json(reports.trend()));
    share("/", () -> Reply.resource("text/html", "page/index.html"));
    share("/page.css", () -> Reply.resource("text/css", "page/page.css"));
    share("/page.js", () -> Reply.resource("text/javascript", "page/page.js"));
    share("/icon.svg", () -> Reply.resource("image/svg+xml", "page/icon.svg"));
    share("/uplot.css", () -> Reply.resource("text/css", CHARTS + "uPlot.min.css"));
    share("/uplot.js", () -> Reply.resource("text/javascript", CHARTS + "uPlot.iife.min.js"));
  }

  private void share(String path, Supplier<Reply> make) {
    shared.put(path, new SharedReply(make));
  }

  /** Only {@code /await} completes later. */
  CompletableFuture<Reply> answer(HttpExchange exchange) {
    if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      return CompletableFuture.completedFuture(Reply.text(405, "only GET and HEAD are served"));
    }
    String path = Objects.toString(exchange.getRequestURI().getPath(), "");
    try {
      return path.equals("/await")
          ? await(exchange)
          : CompletableFuture.completedFuture(reply(path, exchange));
    } catch (IllegalArgumentException e) {
      return CompletableFuture.completedFuture(failure(e));
    }
  }

  private Reply reply(String path, HttpExchange exchange) {
    Health health = daemon.health();
    return switch (path) {
      case "/livez" -> Reply.text(200, "alive, " + health.reason());
      case "/readyz" -> {
        boolean spare =
            health.role() == Role.STANDBY
                && parameter(exchange, "standby").equals(Optional.of("ok"));
        yield Reply.text(health.ready() || spare ? 200 : 503, health.reason());
      }
      case "/why" -> why(exchange);
      default ->
          shared
              .getOrDefault(
                  path,
                  () ->
                      Reply.text(404, "try /, /livez, /readyz, /metrics, /status, /why or /await"))
              .get();
    };
  }

  private Reply why(HttpExchange exchange) {
    if (!access.allows(
        exchange.getRemoteAddress().getAddress(),
        exchange.getLocalAddress().getAddress(),
        exchange.getRequestHeaders())) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
      return Reply.text(
          401, "from another host, `why` needs the token in the daemon's --http-token-file");
    }
    return Reply.json(reports.why(required(exchange, "key", "/why?key=product:7")));
  }

  private CompletableFuture<Reply> await(HttpExchange exchange) {
    Duration timeout = Durations.parse(parameter(exchange, "timeout").orElse("2s"));
    if (timeout.compareTo(LONGEST_WAIT) > 0) {
      throw new IllegalArgumentException(
          "the timeout may be " + LONGEST_WAIT.toSeconds() + "s at most");
    }
    return daemon
        .await(required(exchange, "position", "/await?position=0/16B3748"), timeout)
        .handle(
            (none, failure) -> failure == null ? Reply.text(200, "invalidated") : failure(failure));
  }

  private Reply failure(Throwable failure) {
    return failure instanceof TimeoutException
        ? Reply.text(504, "not invalidated in time; the daemon says: " + daemon.health().reason())
        : Reply.text(
            failure instanceof IllegalArgumentException
                ? 400
                : failure instanceof UnsupportedOperationException ? 501 : 503,
            String.valueOf(failure.getMessage()));
  }

  private static String required(HttpExchange exchange, String name, String example) {
    return parameter(exchange, name)
        .orElseThrow(() -> new IllegalArgumentException("give a " + name + ", as in " + example));
  }

  private static Optional<String> parameter(HttpExchange exchange, String name) {
    return Pattern.compile("&")
        .splitAsStream(Objects.toString(exchange.getRequestURI().getRawQuery(), ""))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }
}
