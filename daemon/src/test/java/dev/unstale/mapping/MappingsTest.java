package dev.unstale.mapping;

import static dev.unstale.mapping.Fixtures.file;
import static dev.unstale.mapping.Fixtures.load;
import static dev.unstale.mapping.Fixtures.problems;
import static dev.unstale.mapping.Fixtures.spec;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappingsTest {
  private static final String EVERYTHING =
      """
      prefix: [a, b]
      ops: [insert, update]
      changed: [x, y]
      when: s = 'on' AND n + 1 > 2
      lookup: SELECT slug FROM p WHERE id = :id
      unlink: ["k:${id}", "m:${md5(slug)}"]
      stamp: { key: h, field: "f${id}" }
      sweep: "k:*"
      """;

  @Test
  void reportsEveryMistakeInOrderAndKeepsTheSoundRules() {
    var problems = new ArrayList<String>();
    String text =
        file(
            """
            - unlnk: "product:${id}"
            - unlink: "product:${id"
            - unlink: "product:${lowr(id)}"
            - unlink: "product:${id}"
            """);

    Mappings mappings =
        Mappings.parse(List.of(new MappingFile("m.yaml", text)), p -> problems.add(p.toString()));

    assertThat(problems)
        .containsExactly(
            "m.yaml:3:7: a rule has no field \"unlnk\"; did you mean \"unlink\"?",
            "m.yaml:4:24: this ${ is never closed; add the } or the quote that it lacks",
            "m.yaml:5:26: there is no function \"lowr\"; did you mean \"lower\"?");
    assertThat(mappings.rules()).extracting(rule -> rule.place().line()).containsExactly(6);
  }

  @Test
  void namesAreUniqueOverAllFiles() {
    Mappings mappings =
        Mappings.parse(
            List.of(
                new MappingFile("a", file("- unlink: a\n- { name: 't#2', unlink: b }")),
                new MappingFile("b", "tables: { t: { unlink: c }, 'x\"y': { unlink: d } }")),
            problem -> {});

    assertThat(mappings.rules())
        .extracting(RuleSpec::name)
        .containsExactly("t", "t#2", "t#3", "x_y");
  }

  @Test
  void aRuleOverridesItsFilesDefaults() {
    List<RuleSpec> rules =
        load("prefix: 'a:'\nrepeat_after: 500ms\n"
                + file("- unlink: k\n- { unlink: k, prefix: '', repeat_after: 0s }"))
            .rules();

    assertThat(rules)
        .extracting(RuleSpec::repeatAfter)
        .containsExactly(Duration.ofMillis(500), Duration.ZERO);
    assertThat(rules)
        .extracting(rule -> rule.sweep(null, List.of()).commands().get(0).key())
        .containsExactly("a:k", "k");
    assertThat(spec("unlink: k").repeatAfter()).isEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void aByteOrderMarkCrlfAnchorsAndMergeKeysChangeNothing() {
    String shared =
        """
        x-base: &base { when: live, unlink: overridden }
        x-key: &key "k:${id}"
        tables:
          t:
            <<: *base
            unlink: *key
        """;

    RuleSpec rule = load("\uFEFF" + shared.replace("\n", "\r\n")).rules().get(0);

    assertThat(rule.fingerprint()).isEqualTo(spec("when: live\nunlink: k:${id}").fingerprint());
  }

  @Test
  void aMistakeUnderAnAnchorIsReportedOnce() {
    assertThat(problems("tables:\n  a: &r { unlink: 'k${}' }\n  b: *r"))
        .containsExactly("m.yaml:2:23: the expression is empty; name a column");
  }

  @Test
  void aControlCharacterIsPlacedAndNamed() {
    assertThat(problems(file("unlink: a\u0001b")))
        .containsExactly(
            "m.yaml:3:14: YAML does not allow the character U+0001; save the file as UTF-8, and"
                + " write a control character as \"\\u0001\" in double quotes");
  }

  @Test
  void aliasesAndNestingAreBounded() {
    var bomb = new StringBuilder("x-0: &a0 [x, x, x, x, x, x, x, x, x, x]\n");
    for (int i = 1; i < 9; i++) {
      bomb.append("x-%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(10)));
    }

    assertThat(problems(bomb.toString()))
        .containsExactly(
            "m.yaml:6:46: the file holds more than 1000000 values with its aliases expanded; split it");
    assertThat(problems("[".repeat(100_000)))
        .containsExactly("m.yaml:1:34: values nest more than 32 deep; flatten them");
  }

  @Test
  @Timeout(10)
  void theWorkThatAnExpressionTakesIsBounded() {
    String cases = "CASE ".repeat(30) + "a" + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(30);
    String separators = "concat_ws(".repeat(10) + "a" + ", a, a, a, a, a, a)".repeat(10);

    for (String expression : List.of(cases, separators, "a" + "+a".repeat(990))) {
      assertThat(problems(file("unlink: k${" + expression + "}")))
          .containsExactly(
              "m.yaml:3:16: the expression is too complex; simplify it, or split the rule");
    }
    assertThat(problems(file("unlink: k${a" + "+a".repeat(1000) + "}")))
        .containsExactly(
            "m.yaml:3:16: the expression is longer than 2000 characters; split the rule");
    assertThat(problems(file("unlink: k\nlookup: SELECT 1" + ", 1".repeat(4000))))
        .containsExactly("m.yaml:4:13: the lookup is longer than 10000 characters; shorten it");
  }

  @Test
  void theFingerprintIsTheSameInEveryRelease() {
    assertThat(spec(EVERYTHING).fingerprint()).isEqualTo("46f879ee2a20f048");
  }

  @Test
  void theFingerprintIgnoresNameTimingOrderAndLayout() {
    RuleSpec reworded =
        spec(
            """
            name: other
            ttl: 1h
            repeat_after: 5s
            sweep: ["k:*"]
            stamp: [{ field: "f${ id }", key: h }]
            unlink: ["m:${MD5( slug )}", "k:${id}"]  # a comment
            lookup: |
              SELECT slug   -- another
              FROM p WHERE id=:id;
            when: (s='on') and (n+1) > 2
            changed: [y, x]
            ops: [update, insert]
            prefix: [b, a]
            """);

    assertThat(reworded.fingerprint()).isEqualTo(spec(EVERYTHING).fingerprint());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[a, b]→[a]",
        "insert→delete",
        "[x, y]→x",
        "'on'→'ON'",
        "FROM p→FROM q",
        "md5→sha1",
        "unlink→incr",
        "f$→g$",
        "k:*→k*",
        "sweep: \"k:*\"→reset: { incr: g }"
      })
  void theFingerprintFollowsTheMeaning(String edit) {
    String[] parts = edit.split("→", -1);

    assertThat(spec(EVERYTHING.replace(parts[0], parts[1])).fingerprint())
        .isNotEqualTo(spec(EVERYTHING).fingerprint());
  }
}
