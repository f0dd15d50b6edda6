package dev.unstale.cli;

import dev.unstale.mapping.Mappings;
import dev.unstale.pipeline.Tap;
import dev.unstale.plan.Plan;
import dev.unstale.plan.Refusal;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Requirement;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
    name = "tap",
    description =
        "Show live changes and their commands. It changes no key and moves no daemon's position.",
    footer = {"  unstale tap", "  unstale tap --mappings draft.yaml"})
final class TapCommand extends Verb {
  @Override
  int run(Settings settings, PrintWriter out) {
    Mappings mappings = settings.mappings();
    Optional<Database> database = settings.database();
    settings.check();
    CompletableFuture<Void> stop = new CompletableFuture<>();
    main.onStopSignal(() -> stop.complete(null));
    try (DatabaseConnection connection = database.orElseThrow().connect()) {
      Plan plan = new Plan(mappings, connection, null);
      Refusal.of(
          Stream.concat(
                  plan.serverProblems(Requirement.Effect.NO_STREAM).stream(),
                  plan.mistakes().stream())
              .toList());
      plan.problems(rule -> true).forEach(err()::println);
      Tap.Display display =
          (at, table, what, effects) -> {
            out.println(
                at
                    + " "
                    + what
                    + " "
                    + table.qualifiedName()
                    + (effects.isEmpty() ? ": nothing" : ""));
            effects.forEach(effect -> out.println("  " + effect));
            if (out.checkError()) {
              stop.complete(null);
            }
          };
      try (Tap tap = new Tap(plan, connection, display)) {
        err().println("watching " + database.orElseThrow() + "; press Ctrl-C to stop");
        tap.run(stop);
      }
    }
    return 0;
  }
}
