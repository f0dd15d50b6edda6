package dev.unstale.ops;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.unstale.pipeline.Daemon;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The HTTP server, on threads of its own. A client that is slow to send or to read holds one of
 * them for a limited time, and a waiter holds none.
 */
public final class HttpEndpoints implements AutoCloseable {
  private static final int MAX_THREADS = 256;
  private static final int MAX_CONNECTIONS = 4000;

  private final ExecutorService threads =
      new ThreadPoolExecutor(
          1,
          MAX_THREADS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          job -> new Thread(job, "http"));

  /**
   * Waiters are answered all at once, which must neither start a thread each nor use the
   * pipeline's.
   */
  private final ExecutorService lateReplies =
      Executors.newFixedThreadPool(2, job -> new Thread(job, "http"));

  private final HttpServer server;
  private final Reports reports;
  private final Routes routes;

  /** Starts listening. */
  public HttpEndpoints(
      InetSocketAddress address,
      Optional<String> token,
      Status.About about,
      Daemon daemon,
      PrometheusMeterRegistry registry)
      throws IOException {
    System.setProperty("sun.net.httpserver.maxReqTime", "5");
    System.setProperty("sun.net.httpserver.maxRspTime", "40");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("jdk.httpserver.maxConnections", Integer.toString(MAX_CONNECTIONS));
    this.server = HttpServer.create(address, MAX_CONNECTIONS);
    ProcessMeters.register(about.version(), registry);
    this.reports = new Reports(about, daemon, registry);
    this.routes = new Routes(daemon, reports, registry, new Access(token));
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is a reply.
  private void answer(HttpExchange exchange) {
    CompletableFuture<Reply> reply = routes.answer(exchange);
    reply.thenAcceptAsync(
        ready -> ready.sendTo(exchange), reply.isDone() ? Runnable::run : lateReplies);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    lateReplies.shutdownNow();
    reports.close();
  }
}
