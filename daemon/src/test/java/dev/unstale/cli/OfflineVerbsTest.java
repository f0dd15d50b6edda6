package dev.unstale.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The verbs that need no server. */
class OfflineVerbsTest {
  private static final String RULES =
      """
      tables:
        products:
          - unlink: "product:${id}:v${version}"
          - name: deletes
            ops: delete
            publish: { channel: gone, message: "product ${id}" }
        reviews:
          lookup: SELECT slug FROM products WHERE id = :product_id
          unlink: "page:${slug}"
        docs:
          unlink: ["code:${code}", "sku:${meta->>'sku'}", "share:${100 / parts}"]
      """;

  @TempDir private Path folder;

  /** The output, the errors and the exit code. */
  private String run(String mappings, String... arguments) throws IOException {
    Path file = Files.writeString(folder.resolve("m.yaml"), mappings);
    var text = new StringWriter();
    var writer = new PrintWriter(text, true);
    int code = new Main(Map.of("UNSTALE_MAPPINGS", file.toString())).run(writer, writer, arguments);
    return text.toString().replace(file.toString(), "m.yaml") + "exit " + code;
  }

  @Test
  void helpIsWhereANewUserLooksForIt() throws IOException {
    assertThat(run("")).startsWith("Usage: unstale").endsWith("exit 2");
    assertThat(run("", "help", "why")).startsWith("Usage: unstale why").endsWith("exit 0");
  }

  @Test
  void aFileIsBounded() throws IOException {
    assertThat(run("#".repeat(TextFiles.MAX_BYTES + 1), "validate", "--offline"))
        .contains("m.yaml is larger than 4 MiB; split it")
        .endsWith("exit 78");
  }

  @Test
  void aMisspeltVariableIsPointedOutButThoseOfKubernetesAreNot() {
    assertThat(
            SettingValues.misspelt(
                Set.of(
                    "UNSTALE_CAHCE",
                    "UNSTALE_CACHE",
                    "UNSTALE_PORT",
                    "UNSTALE_SERVICE_HOST",
                    "CAHCE")))
        .containsExactly("warning: UNSTALE_CAHCE is not a setting; did you mean \"cache\"?");
  }

  @Test
  void explainShowsWhatEachRuleDoes() throws IOException {
    assertThat(
            run(
                RULES,
                "explain",
                "products",
                "--before={id: 7, version: 3}",
                "--after={\"version\":4}"))
        .isEqualTo(
            """
            m.yaml:3:7: rule products
              unlink product:7:v3
              unlink product:7:v4
            m.yaml:4:7: rule deletes
              nothing
            exit 0""");
  }

  @Test
  void explainTakesTypesAndRemarksOnSweeps() throws IOException {
    assertThat(
            run(
                RULES,
                "explain",
                "public.docs",
                "--after={code: 'a b  ', meta: {sku: 'K:1'}, parts: 0}",
                "--types={code: char(5)}"))
        .isEqualTo(
            """
            m.yaml:11:5: rule docs
              unlink "code:a b"
              unlink sku:K:1  (a value holds a colon, so a sweep would miss it; add sweep or reset)
              sweep docs  (division by zero)
            exit 0""");
  }

  @Test
  void explainShowsALookupUntilItIsGivenRows() throws IOException {
    assertThat(run(RULES, "explain", "reviews", "--after={product_id: 7}"))
        .isEqualTo(
            """
            m.yaml:8:5: rule reviews
              lookup with {product_id: 7}  (give its rows with --lookup to see the keys)
            exit 0""");
    assertThat(run(RULES, "explain", "reviews", "--after={product_id: 7}", "--lookup={slug: pot}"))
        .isEqualTo("m.yaml:8:5: rule reviews\n  unlink page:pot\nexit 0");
  }

  @Test
  void explainSaysWhatIsWrongWithItsInput() throws IOException {
    assertThat(run(RULES, "explain", "products"))
        .isEqualTo(
            """
            give --after for an insert, --before for a delete, or both for an update
            See `unstale explain --help`.
            exit 2""");
    assertThat(run(RULES, "explain", "products", "--after={id=7}"))
        .isEqualTo(
            """
            --after:1:2: "id=7" is not a column; write a colon and a space after the name
            See `unstale explain --help`.
            exit 2""");
    assertThat(run(RULES, "explain", "prodcts", "--after={id: 7}"))
        .isEqualTo("no rule is for the table \"prodcts\"; did you mean \"products\"?\nexit 78");
    assertThat(run(RULES, "explain", "products", "--after={id: 7}"))
        .isEqualTo(
            "m.yaml:3:33: the given row has no column \"version\"; add it to the row\nexit 78");
  }

  @Test
  void validateWarnsOfStampsAndMessagesThatASweepWouldMiss() throws IOException {
    String rules =
        """
        tables:
          products:
            - stamp: "s:${id}"
            - publish: { channel: c, message: "${id}" }
            - { stamp: "s:${id}", reset: { stamp: all } }
            - { stamp: all, publish: { channel: c, message: all }, unlink: "p:${id}" }
        """;

    assertThat(run(rules, "validate", "--offline"))
        .isEqualTo(
            """
            warning: m.yaml:3:14: a sweep cannot find a stamp that is absent; unless only the \
            client library reads it, add "reset" with a stamp that every reader checks
            warning: m.yaml:4:27: a sweep cannot send this message without a row; \
            add "reset" with one that makes subscribers drop everything
            ok: 4 rules on 1 table
            exit 0""");
  }

  @Test
  void testReportsEachExampleAndFailsIfOneDoes() throws IOException {
    String examples =
        """
        examples:
          - name: a delete
            table: products
            before: { id: 7, version: 3 }
            expect: { unlink: "product:7:v3", publish: { channel: gone, message: product 7 } }
          - name: a value that the log lacks
            table: products
            types: { version: integer }
            after: { id: 7 }
            expect: { sweep: products }
          - name: an orphan
            table: reviews
            after: { product_id: 7 }
            lookup: { rule: reviews, rows: [] }
            expect: nothing
          - name: a wrong key
            table: products
            after: { id: 7, version: 3 }
            expect: { unlink: "product:7" }
          - name: no result
            table: reviews
            after: { product_id: 7 }
            lookup: { given: { product_id: 8 }, rows: [{ slug: pot }] }
            expect: nothing
        """;

    assertThat(run(RULES + examples, "test"))
        .isEqualTo(
            """
            ok   m.yaml:13:5: a delete
            ok   m.yaml:17:5: a value that the log lacks
            ok   m.yaml:22:5: an orphan
            FAIL m.yaml:27:5: a wrong key
                   unexpected: unlink product:7:v3, from rule products
                   missing:    unlink product:7
            FAIL m.yaml:31:5: no result
                   rule reviews makes a lookup; add its result: \
            lookup: { given: {product_id: 7}, rows: [...] }
            5 examples, 2 failed
            exit 1""");
  }

  @Test
  void testPassesOnlyIfThereAreExamples() throws IOException {
    String example = "examples: { table: reviews, after: { product_id: 1 }, lookup: { rows: [] }, ";

    assertThat(run(RULES + example + "expect: {} }", "test"))
        .isEqualTo("ok   m.yaml:12:11: example\n1 example, 0 failed\nexit 0");
    assertThat(run(RULES, "test"))
        .isEqualTo("the mappings have no \"examples\"; `unstale test --help` shows one\nexit 1");
  }
}
