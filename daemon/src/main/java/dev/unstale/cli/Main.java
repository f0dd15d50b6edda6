package dev.unstale.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.cache.CacheException;
import dev.unstale.plan.Refusal;
import dev.unstale.source.SourceException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point, and the only place that ends the process. */
@CommandLine.Command(
    name = "unstale",
    description = "Keeps a Valkey or Redis cache true to its database.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    synopsisSubcommandLabel = "VERB",
    commandListHeading = "%nVerbs:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  export UNSTALE_DATABASE=postgresql://postgres@localhost/shop UNSTALE_CACHE=redis://localhost",
      "  unstale init && unstale setup --apply && unstale validate && unstale run"
    },
    subcommands = {
      RunCommand.class,
      InitCommand.class,
      SetupCommand.class,
      ValidateCommand.class,
      ExplainCommand.class,
      TestCommand.class,
      TapCommand.class,
      StatusCommand.class,
      WhyCommand.class,
      TeardownCommand.class,
      CompletionCommand.class
    })
public final class Main {
  static final int FAILURE = 1;
  static final int REFUSED = 78;
  static final String VERSION = String.valueOf(Main.class.getPackage().getImplementationVersion());

  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  private final Map<String, String> environment;
  private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

  Main(Map<String, String> environment) {
    this.environment = environment;
  }

  public static void main(String[] arguments) {
    // pgjdbc gives each session the JVM's zone, and a lookup must not depend on where it runs.
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Locale.setDefault(Locale.ROOT);
    System.exit(
        new Main(System.getenv())
            .run(
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                arguments));
  }

  int run(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine line = new CommandLine(this);
    for (CommandLine verb : line.getSubcommands().values()) {
      CommandSpec spec = verb.getCommandSpec();
      Stream.of(Setting.values())
          .forEach(setting -> spec.addOption(setting.option(verb.getCommand())));
    }
    line.getCommandSpec().version("unstale " + VERSION);
    int code = FAILURE;
    try {
      code =
          line.setOut(out)
              .setErr(err)
              .setExpandAtFiles(false)
              .setParameterExceptionHandler(Main::misused)
              .setExecutionExceptionHandler(Main::failed)
              .execute(
                  arguments.length > 0 && arguments[0].equals("help")
                      ? asHelp(arguments)
                      : arguments);
      out.flush();
      return code;
    } finally {
      exitCode.complete(code);
    }
  }

  private static String[] asHelp(String[] arguments) {
    return Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help")).toArray(String[]::new);
  }

  Map<String, String> environment() {
    return environment;
  }

  /**
   * Has SIGTERM and Ctrl-C run {@code stop}, and then exit as the verb says instead of with 143.
   */
  void onStopSignal(Runnable stop) {
    Runnable hook =
        () -> {
          stop.run();
          Runtime.getRuntime()
              .halt(
                  exitCode
                      .completeOnTimeout(0, STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                      .join());
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook, "stop"));
  }

  private static int misused(CommandLine.ParameterException mistake, String[] arguments) {
    CommandLine line = mistake.getCommandLine();
    if (arguments.length == 0) {
      line.usage(line.getErr());
      return CommandLine.ExitCode.USAGE;
    }
    // The message quotes the arguments, and a URL among them may hold a password.
    line.getErr()
        .println(
            String.valueOf(mistake.getMessage())
                .replaceAll("://\\S*@", "://…@")
                .replace("subcommand", "verb"));
    CommandLine.UnmatchedArgumentException.printSuggestions(mistake, line.getErr());
    line.getErr().println("See `" + line.getCommandSpec().qualifiedName() + " --help`.");
    return CommandLine.ExitCode.USAGE;
  }

  private static int failed(Exception failure, CommandLine line, CommandLine.ParseResult parsed) {
    boolean refused =
        failure instanceof Refusal
            || (failure instanceof SourceException source && source.misconfigured())
            || (failure instanceof CacheException cache && cache.misconfigured());
    if (!refused && !(failure instanceof SourceException) && !(failure instanceof CacheException)) {
      // This is a bug of ours. Its messages are left out, as they may quote a key or a value.
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        line.getErr().println("internal error: " + cause.getClass().getName());
        Stream.of(cause.getStackTrace()).forEach(frame -> line.getErr().println("\tat " + frame));
      }
      return FAILURE;
    }
    line.getErr().println(failure.getMessage());
    return refused ? REFUSED : FAILURE;
  }
}
