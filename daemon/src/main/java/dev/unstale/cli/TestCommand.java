package dev.unstale.cli;

import dev.unstale.mapping.Example;
import dev.unstale.mapping.Mappings;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
    name = "test",
    description = "Run the examples written in the mapping files. Needs no server.",
    footer = {
      "  unstale test --mappings mappings/",
      "",
      "An example is a row change and every command that it must cause:",
      "  examples:",
      "    - table: products",
      "      before: { id: 7, version: 3 }",
      "      after: { version: 4 }",
      "      expect: { unlink: [\"product:7:v3\", \"product:7:v4\"] }"
    })
final class TestCommand extends Verb {
  @Override
  int run(Settings settings, PrintWriter out) {
    Mappings mappings = settings.mappings();
    settings.check();
    if (mappings.examples().isEmpty()) {
      // A check that passes with nothing to check hides a wrong --mappings.
      err().println("the mappings have no \"examples\"; `unstale test --help` shows one");
      return Main.FAILURE;
    }
    int failed = 0;
    for (Example example : mappings.examples()) {
      List<String> failures = example.failures(mappings.rules());
      out.println(
          (failures.isEmpty() ? "ok   " : "FAIL ") + example.place() + ": " + example.name());
      failures.forEach(failure -> out.println("       " + failure));
      failed += failures.isEmpty() ? 0 : 1;
    }
    out.println(count(mappings.examples().size(), "example") + ", " + failed + " failed");
    return failed == 0 ? 0 : Main.FAILURE;
  }
}
