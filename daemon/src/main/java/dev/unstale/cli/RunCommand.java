package dev.unstale.cli;

import dev.unstale.cache.Cache;
import dev.unstale.cache.CacheAddress;
import dev.unstale.mapping.Mappings;
import dev.unstale.mapping.Problem;
import dev.unstale.ops.HttpEndpoints;
import dev.unstale.ops.Logging;
import dev.unstale.ops.Status;
import dev.unstale.pipeline.Daemon;
import dev.unstale.pipeline.Limits;
import dev.unstale.pipeline.Setup;
import dev.unstale.plan.Plan;
import dev.unstale.plan.Refusal;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.SourceException;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

@CommandLine.Command(
    name = "run",
    description = "Run the daemon. It reloads the mappings when they change, and stops on SIGTERM.",
    footer = {
      "  unstale run --database postgresql://unstale@db/shop --cache redis://cache:6379",
      "  unstale run --config /etc/unstale/config.yaml"
    })
final class RunCommand extends Verb {
  @Override
  int run(Settings settings, PrintWriter out) {
    if (!settings.logsJson()) {
      return serve(settings);
    }
    Logging.useJson();
    try {
      return serve(settings);
    } catch (Refusal e) {
      String.valueOf(e.getMessage())
          .lines()
          .forEach(LoggerFactory.getLogger(RunCommand.class)::error);
      return Main.REFUSED;
    }
  }

  private int serve(Settings settings) {
    MappingFiles files = settings.mappingFiles();
    Mappings mappings = settings.mappings(files);
    Optional<Database> database = settings.database();
    Optional<CacheAddress> address = settings.cache();
    List<Database> replicas = settings.replicas();
    InetSocketAddress http = settings.http();
    Optional<String> token = settings.httpToken();
    Limits limits = settings.limits();
    boolean assumeFresh = settings.assumeFresh();
    if (!settings.problems().isEmpty()) {
      // The rules that are well formed may have mistakes of their own, which belong in this report.
      throw new Refusal(
          Stream.concat(
                  settings.problems().stream(),
                  database.stream().flatMap(found -> mistakes(found, mappings)))
              .toList());
    }
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try (Cache cache = new Cache(address.orElseThrow(), settings.name())) {
      Setup setup =
          new Setup(
              database.orElseThrow(), replicas, cache, limits, assumeFresh, Clock.systemUTC());
      Daemon daemon = new Daemon(setup, mappings, files, registry);
      main.onStopSignal(daemon::stop);
      Status.About about =
          new Status.About(
              settings.name(),
              Main.VERSION,
              setup.database().toString(),
              cache.address().toString());
      try (HttpEndpoints ignored = new HttpEndpoints(http, token, about, daemon, registry)) {
        daemon.run();
        LoggerFactory.getLogger(RunCommand.class).info("stopped");
      } catch (IOException e) {
        throw new Refusal(
            "cannot listen on "
                + http.getHostString()
                + ":"
                + http.getPort()
                + ": "
                + e.getMessage()
                + "; choose another --http");
      }
    }
    return 0;
  }

  @Override
  boolean uses(Setting setting) {
    return true;
  }

  private static Stream<Problem> mistakes(Database database, Mappings mappings) {
    try (DatabaseConnection connection = database.connect()) {
      return new Plan(mappings, connection, null).mistakes().stream();
    } catch (SourceException e) {
      return Stream.of(new Problem(null, String.valueOf(e.getMessage())));
    }
  }
}
