package dev.unstale.cli;

import dev.unstale.ops.Rates;
import dev.unstale.ops.Status;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "status",
    description =
        "Ask a running daemon whether the cache is fresh. It exits with 1 unless the daemon is ready.",
    footer = {"  unstale status", "  unstale status --http 10.0.0.7:9464 --json"})
final class StatusCommand extends AskingVerb<Status> {
  StatusCommand() {
    super(Status.class);
  }

  @Override
  String path() {
    return "/status";
  }

  @Override
  int exitCode(Status status) {
    return status.ready() ? 0 : Main.FAILURE;
  }

  @Override
  void print(Status status, PrintWriter out) {
    Rates minute = status.lastMinute();
    out.println(
        !status.ready()
            ? "not ready: " + status.reason()
            : status.warnings().isEmpty()
                ? "ready: the cache is fresh"
                : "ready, but needs attention");
    status.warnings().forEach(warning -> out.println("warning: " + warning));
    out.println();
    Columns.print(
        out,
        List.of(
            List.of(
                "daemon",
                "%s %s, %s, up %s"
                    .formatted(
                        status.about().name(),
                        status.about().version(),
                        status.role(),
                        time((double) status.uptimeSeconds()))),
            List.of("database", status.about().database()),
            List.of("cache", status.about().cache()),
            List.of("freshness", time(status.freshnessSeconds())),
            List.of(
                "last minute",
                "lag p50 %s, p99 %s; %,.0f changes/s; all clients' cache hits %s"
                    .formatted(
                        time(minute.lagP50Seconds()),
                        time(minute.lagP99Seconds()),
                        minute.changesPerSecond(),
                        share(minute.cacheHitRatio()))),
            List.of("retained log", "%,.1f MB".formatted(status.retainedLogBytes() / 1048576.0))));
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("RULE", "TABLE", "STATE", "SENT", "REMOVED", "SWEEPS", "AUDITED FRESH"));
    for (Status.RuleStatus rule : status.rules()) {
      rows.add(
          List.of(
              rule.name(),
              rule.table(),
              rule.state(),
              "%,d".formatted(rule.keysSent()),
              "%,d".formatted(rule.keysRemoved()),
              "%,d".formatted(rule.sweeps()),
              share(rule.auditFreshRatio())));
    }
    if (rows.size() > 1) {
      out.println();
      Columns.print(out, rows);
    }
  }

  private static String time(@Nullable Double seconds) {
    if (seconds == null) {
      return "-";
    }
    if (seconds < 1) {
      return (seconds < 0.01 ? "%.2f ms" : "%.0f ms").formatted(seconds * 1000);
    }
    return seconds < 120
        ? "%.1f s".formatted(seconds)
        : seconds < 7200 ? "%.0f min".formatted(seconds / 60) : "%.0f h".formatted(seconds / 3600);
  }

  private static String share(@Nullable Double ratio) {
    return ratio == null ? "-" : "%.0f%%".formatted(100 * ratio);
  }
}
