package dev.unstale.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each case of mistakes.txt is a title, a mapping file, and all that must be said about it. */
class MistakesTest {
  private static final Table TABLE =
      Fixtures.table(
          "id integer, name text, at timestamptz, tags text[], meta jsonb, size enum, owner_id integer");

  @TestFactory
  Stream<DynamicTest> eachMistakeIsExplained() throws IOException {
    try (InputStream in = MistakesTest.class.getResourceAsStream("mistakes.txt")) {
      return Stream.of(new String(in.readAllBytes(), UTF_8).split("(?m)^== "))
          .skip(1)
          .map(text -> text.stripTrailing().lines().toList())
          .map(lines -> dynamicTest(lines.get(0), () -> check(lines.subList(1, lines.size()))));
    }
  }

  private static void check(List<String> lines) {
    var parts = lines.stream().collect(Collectors.partitioningBy(l -> l.startsWith("m.yaml:")));
    var file = new MappingFile("m.yaml", String.join("\n", parts.get(false)));
    var problems = new ArrayList<Problem>();

    for (RuleSpec rule : Mappings.parse(List.of(file), problems::add).rules()) {
      rule.compile(TABLE, List.of(), problems::add);
    }

    assertThat(problems).isNotEmpty().map(Problem::toString).isEqualTo(parts.get(true));
  }
}
