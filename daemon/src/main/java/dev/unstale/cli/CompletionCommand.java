package dev.unstale.cli;

import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine;

@CommandLine.Command(
    name = "completion",
    description = "Print a completion script for bash and zsh.",
    footer = "  source <(unstale completion)")
final class CompletionCommand extends Verb {
  @Override
  int run(Settings settings, PrintWriter out) {
    out.println(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    return 0;
  }
}
