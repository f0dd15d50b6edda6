package dev.unstale.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.unstale.mapping.Action.Kind;
import dev.unstale.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** The mappings in mappings/ and in the manual, and the JSON Schema that describes them. */
class ShippedMappingsTest {
  private static final Pattern YAML_BLOCK = Pattern.compile("(?ms)^( *)```yaml\n(.*?)^ *```");
  private static final ObjectMapper JSON = new ObjectMapper();

  private static JsonSchema schema;

  @BeforeAll
  static void readSchema() throws IOException {
    schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
            .getSchema(Files.readString(Checkout.resolve("mappings/mappings.schema.json")));
  }

  @TestFactory
  Stream<DynamicTest> eachLoadsFitsTheSchemaAndPassesItsExamples() throws IOException {
    var shipped = new ArrayList<>(files("mappings", 2, ".yaml"));
    for (MappingFile page : concat(files(".", 1, "README.md"), files("docs", 1, ".md"))) {
      YAML_BLOCK
          .matcher(page.text())
          .results()
          .map(block -> block.group(2).indent(-block.group(1).length()))
          .filter(block -> block.lines().anyMatch(line -> line.startsWith("tables:")))
          .forEach(block -> shipped.add(new MappingFile(page.name(), block)));
    }
    assertThat(shipped).map(MappingFile::name).contains("django.yaml", "mappings.md");
    return shipped.stream().map(file -> dynamicTest(file.name(), () -> check(file)));
  }

  private static void check(MappingFile file) {
    Mappings mappings = Fixtures.load(file.text());
    assertThat(schema.validate(tree(file.text()))).as(file.name()).isEmpty();
    for (Example example : mappings.examples()) {
      assertThat(example.failures(mappings.rules())).as(example.name()).isEmpty();
    }
  }

  @Test
  void eachRecipeHasExamplesAndResetsWhatASweepCannotReach() throws IOException {
    for (MappingFile recipe : files("mappings/recipes", 1, ".yaml")) {
      Mappings mappings = Fixtures.load(recipe.text());
      assertThat(mappings.examples()).as(recipe.name()).isNotEmpty();
      assertThat(mappings.rules())
          .map(RuleSpec::definition)
          .filteredOn(rule -> rule.reset().isEmpty())
          .flatMap(Definition::actions)
          .as(recipe.name())
          .noneMatch(action -> action.kind() == Kind.STAMP || action.kind() == Kind.PUBLISH);
    }
  }

  @Test
  void theSchemaHasTheLoadersFields() {
    Map.of(
            "",
            MappingsReader.FIELDS,
            "/definitions/rule",
            RuleReader.FIELDS,
            "/definitions/reset",
            ActionReader.FIELDS,
            "/definitions/audit",
            AuditReader.FIELDS,
            "/definitions/oneStamp/anyOf/1",
            ActionReader.LONG_FORMS.get(Kind.STAMP),
            "/definitions/onePurge/anyOf/1",
            ActionReader.LONG_FORMS.get(Kind.PURGE),
            "/definitions/onePublish",
            ActionReader.LONG_FORMS.get(Kind.PUBLISH),
            "/definitions/example",
            Example.FIELDS,
            "/definitions/expect",
            Example.EXPECT_FIELDS,
            "/definitions/lookupResult",
            ScenarioReader.ANSWER_FIELDS)
        .forEach(
            (path, fields) ->
                assertThat(schema.getSchemaNode().at(path + "/properties").fieldNames())
                    .toIterable()
                    .as(path)
                    .containsExactlyInAnyOrderElementsOf(fields));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ name: idle }",
        "{ unlink: [] }",
        "{ unlink: k, unlnk: k }",
        "{ unlink: k, ops: upsert }",
        "{ unlink: k, ttl: 5 }",
        "{ unlink: k, sweep: k, reset: { incr: g } }",
        "{ publish: k }",
        "{ stamp: { field: f } }"
      })
  void theSchemaRefusesWhatTheLoaderDoes(String rule) {
    assertThat(Fixtures.problems(Fixtures.file(rule))).isNotEmpty();
    assertThat(schema.validate(tree(Fixtures.file(rule)))).isNotEmpty();
  }

  private static JsonNode tree(String yaml) {
    var settings = LoadSettings.builder().setSchema(new CoreSchema()).build();
    return JSON.valueToTree(new Load(settings).loadFromString(yaml));
  }

  private static List<MappingFile> files(String folder, int depth, String ending)
      throws IOException {
    var files = new ArrayList<MappingFile>();
    try (Stream<Path> paths = Files.walk(Checkout.resolve(folder), depth)) {
      for (Path path : paths.filter(each -> each.toString().endsWith(ending)).sorted().toList()) {
        files.add(new MappingFile(path.getFileName().toString(), Files.readString(path)));
      }
    }
    return files;
  }

  private static List<MappingFile> concat(List<MappingFile> a, List<MappingFile> b) {
    return Stream.concat(a.stream(), b.stream()).toList();
  }
}
