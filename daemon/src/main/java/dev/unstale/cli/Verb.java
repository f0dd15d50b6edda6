package dev.unstale.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** What every verb is given. A verb reports failure by throwing, and never exits. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class Verb implements Callable<Integer> {
  @Spec CommandSpec spec;
  @ParentCommand Main main;

  /** Runs the verb and returns its exit code. Results go to {@code out}. */
  abstract int run(Settings settings, PrintWriter out);

  @Override
  public final Integer call() {
    SettingValues.misspelt(main.environment().keySet()).forEach(err()::println);
    return run(
        new Settings(new SettingValues(spec.commandLine().getParseResult(), main.environment())),
        spec.commandLine().getOut());
  }

  /** Whether its help lists this setting. */
  boolean uses(Setting setting) {
    return !setting.isForDaemon();
  }

  /** For diagnostics. */
  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
