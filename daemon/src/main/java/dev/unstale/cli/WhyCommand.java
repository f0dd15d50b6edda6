package dev.unstale.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.ops.Why;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
    name = "why",
    description =
        "Ask a running daemon which rules can produce a key, and what last invalidated it.",
    footer = {
      "  unstale why product:7:v3",
      "  unstale why product:7:v3 --http 10.0.0.7:9464 --http-token-file token"
    })
final class WhyCommand extends AskingVerb<Why> {
  @CommandLine.Parameters(paramLabel = "KEY", description = "The whole key, with its prefix.")
  String key = "";

  WhyCommand() {
    super(Why.class);
  }

  @Override
  String path() {
    return "/why?key=" + URLEncoder.encode(key, UTF_8);
  }

  @Override
  void print(Why why, PrintWriter out) {
    if (!why.ready()) {
      out.println("This daemon is not ready: " + why.reason() + "\n");
    }
    if (why.rules().isEmpty()) {
      out.println(
          "No rule can produce this key. Check its prefix and its spelling against the mappings.");
      out.println("If it holds a generation, or is in a tag set, ask about that counter or set.");
    } else {
      out.println("Rules that can produce this key:");
      Columns.print(
          out,
          why.rules().stream()
              .map(
                  rule ->
                      List.of(
                          "",
                          rule.name(),
                          String.join(", ", rule.actions()) + " on changes to " + rule.table(),
                          rule.place(),
                          rule.state()
                              + (rule.lastSweep() == null
                                  ? ""
                                  : ", last swept " + rule.lastSweep())))
              .toList());
    }
    if (!why.invalidations().isEmpty()) {
      out.println("\nLast invalidated:");
      Columns.print(
          out,
          why.invalidations().stream()
              .map(
                  each ->
                      List.of(
                          "",
                          each.at(),
                          each.action() + " by " + each.rule(),
                          each.operation() + " of " + each.table(),
                          "at " + each.position()))
              .toList());
    } else if (!why.rules().isEmpty()) {
      out.println(
          "\nNo change has invalidated it since "
              + why.historySince()
              + ", where the history starts.");
      out.println("If its row has changed since, try that change with `unstale explain`.");
    }
  }
}
