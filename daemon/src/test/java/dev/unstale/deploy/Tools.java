package dev.unstale.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Exit;
import dev.unstale.testkit.Program;
import dev.unstale.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Runs the programs that check the files under deploy/, and reads those files. */
final class Tools {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final ObjectMapper JSON = new ObjectMapper();

  private Tools() {}

  /** What a command prints. It must exit with the given code. */
  static String run(int exitCode, Object... words) {
    String[] arguments = Stream.of(words).skip(1).map(Object::toString).toArray(String[]::new);
    Exit exit = Exit.of(Path.of(words[0].toString()), arguments);
    assertThat(exit.code()).as("%s:%n%s", List.of(words), exit.log()).isEqualTo(exitCode);
    return exit.log();
  }

  static Path debian(String executable, String itsPackage) {
    return Programs.find(
        new Program(itsPackage, executable, List.of(itsPackage), List.of(), any -> true));
  }

  static String text(String path) {
    return Attempt.get(() -> Files.readString(Checkout.resolve(path)));
  }

  /** The documents of a YAML file, as an array. */
  static JsonNode yaml(String path) {
    var settings = LoadSettings.builder().setSchema(new CoreSchema()).build();
    return JSON.valueToTree(new Load(settings).loadAllFromString(text(path)));
  }
}
