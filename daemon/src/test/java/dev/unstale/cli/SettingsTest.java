package dev.unstale.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Checkout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  private static final String RULE = "tables: {t: {unlink: 't:${id}'}}";

  @TempDir Path folder;

  private record Result(int code, String out, String err) {}

  private static Result run(Map<String, String> environment, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        new Main(environment)
            .run(new PrintWriter(out, true), new PrintWriter(err, true), arguments);
    return new Result(code, out.toString(), err.toString());
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @Test
  void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
    write("one.yaml", RULE);
    String two = write("two.yaml", "tables: {t: [{unlink: 'a:${id}'}, {unlink: 'b:${id}'}]}");
    String three = write("three.yaml", "tables: {a: {incr: a}, b: {incr: b}, c: {incr: c}}");
    String config = write("config.yaml", "mappings: one.yaml");

    assertThat(run(Map.of("UNSTALE_CONFIG", config), "validate", "--offline").out())
        .isEqualTo("ok: 1 rule on 1 table\n");
    Map<String, String> variable = Map.of("UNSTALE_MAPPINGS", two);
    assertThat(run(variable, "validate", "--offline", "--config", config).out())
        .isEqualTo("ok: 2 rules on 1 table\n");
    assertThat(run(variable, "validate", "--offline", "--mappings", three).out())
        .isEqualTo("ok: 3 rules on 3 tables\n");
  }

  @Test
  void everyBadSettingIsReportedInOneRunWithoutItsPassword() throws IOException {
    String config =
        write(
            "config.yaml", "mappings: " + write("m.yaml", RULE) + "\nnmae: x\nsweep-rate: fast\n");

    Result result =
        run(
            Map.of("UNSTALE_CACHE", "redis://:hunter2@host:port", "UNSTALE_HTTP", "9464"),
            "run",
            "--config",
            config,
            "--database",
            "postgresql://me:hunter2@db/shop?sslmod=require",
            "--name",
            "My-Name");

    assertThat(result.code()).isEqualTo(78);
    assertThat(result.err().lines())
        .containsExactly(
            config + ":2:1: a settings file has no field \"nmae\"; did you mean \"name\"?",
            "--name: expected up to 63 lower-case letters, digits and underscores",
            "--database: the URL has the unknown parameter \"sslmod\"; did you mean \"sslmode\"?",
            "UNSTALE_CACHE: the URL is malformed; check its host and port, and percent-encode its password",
            "UNSTALE_HTTP: expected HOST:PORT, such as 127.0.0.1:9464, or 0.0.0.0:9464 for every interface",
            config + ":3:13: sweep-rate: expected a whole number from 1 up");
  }

  @Test
  void aWrongCommandLineExitsWithTwoAndHidesPasswords() {
    assertThat(run(Map.of(), "run", "postgresql://me:hunter2@db/shop"))
        .isEqualTo(
            new Result(
                2,
                "",
                "Unmatched argument at index 1: 'postgresql://…@db/shop'\nSee `unstale run --help`.\n"));
    assertThat(run(Map.of()).code()).isEqualTo(2);
  }

  @Test
  void filesThatCannotBeReadNameTheCause() throws IOException {
    assertThat(run(Map.of(), "validate", "--offline", "--mappings", folder.toString()))
        .isEqualTo(
            new Result(
                78,
                "",
                "the folder "
                    + folder
                    + " has no *.yaml or *.yml file; `unstale init` writes a first one\n"));
    Path utf16 =
        Files.write(
            folder.resolve("m.yaml"), RULE.getBytes(java.nio.charset.StandardCharsets.UTF_16));
    assertThat(run(Map.of(), "validate", "--offline", "--mappings", folder.toString()).err())
        .isEqualTo(utf16 + " is not UTF-8 text; save it as UTF-8\n");
  }

  @Test
  void theManualAndTheCompletionKnowEverySetting() throws IOException {
    String manual = Files.readString(Checkout.resolve("docs/commands.md"));
    String completion = run(Map.of(), "completion").out();

    for (Setting setting : Setting.values()) {
      assertThat(manual)
          .contains(
              "| `"
                  + setting.key()
                  + "` | "
                  + (setting.fallback() == null ? "" : "`" + setting.fallback() + "`"));
      assertThat(completion).contains(setting.flag());
    }
  }
}
