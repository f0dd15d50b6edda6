package dev.unstale.mapping;

import static dev.unstale.mapping.Fixtures.columns;
import static dev.unstale.mapping.Fixtures.compile;
import static dev.unstale.mapping.Fixtures.delete;
import static dev.unstale.mapping.Fixtures.insert;
import static dev.unstale.mapping.Fixtures.row;
import static dev.unstale.mapping.Fixtures.rule;
import static dev.unstale.mapping.Fixtures.spec;
import static dev.unstale.mapping.Fixtures.table;
import static dev.unstale.mapping.Fixtures.update;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RuleTest {
  private static final String POSTS = "id integer, status text, title text, views integer";

  @Test
  void anUpdateNamesTheOldAndTheNewKeyAndASharedKeyOnce() {
    Rule rule = rule("id integer, v integer", "unlink: ['p:${id}:v${v}', 'p:${id}']");

    assertThat(update(rule, row("7", "3"), row("7", "4")))
        .containsExactly("unlink p:7:v3", "unlink p:7", "unlink p:7:v4");
  }

  @Test
  void changedAndWhenNarrowAnUpdate() {
    Rule rule = rule(POSTS, "changed: title\nwhen: status = 'live'\nunlink: page:${id}");
    Row live = row("1", "live", "a", "0");
    Row draft = row("1", "draft", "a", "0");

    assertThat(update(rule, live, row("1", "live", "a", "1"))).isEmpty();
    assertThat(update(rule, draft, row("1", "draft", "b", "0"))).isEmpty();
    assertThat(update(rule, live, row("1", "live", "b", "0"))).containsExactly("unlink page:1");
    assertThat(update(rule, live, draft)).containsExactly("unlink page:1");
    assertThat(update(rule, draft, live)).containsExactly("unlink page:1");
    assertThat(delete(rule, live)).containsExactly("unlink page:1");
  }

  @Test
  void anAbsentOldValueCountsAsChanged() {
    Rule rule = rule(POSTS, "changed: title\nunlink: page:${id}");

    assertThat(update(rule, row("1"), row("1", "live", "a", "0"))).containsExactly("unlink page:1");
  }

  @Test
  void opsPickTheOperationsAndTheOldColumns() {
    Rule inserts = rule(POSTS, "ops: insert\nunlink: page:${id}");
    Rule all = rule(POSTS, "changed: views\nwhen: status = 'a'\nunlink: page:${id}");

    assertThat(delete(inserts, row("1"))).isEmpty();
    assertThat(insert(inserts, row("1"))).containsExactly("unlink page:1");
    assertThat(inserts.columns()).containsExactly("id");
    assertThat(inserts.oldColumns()).isEmpty();
    assertThat(all.oldColumns()).containsExactly("id", "status", "views");
  }

  @Test
  void prefixesGoBeforeKeysButNotChannelsFieldsOrMembers() {
    Rule rule =
        rule(
            "id integer",
            """
            prefix: ["a:", "b:"]
            stamp: { key: h, field: "f:${id}" }
            purge: { key: "tag:${id}", member_prefix: m- }
            publish: { channel: c, message: "${id}" }
            """);

    assertThat(insert(rule, row("1")))
        .containsExactly(
            "stamp a:h f:1",
            "stamp b:h f:1",
            "purge a:tag:1 m-",
            "purge b:tag:1 m-",
            "publish c 1");
  }

  @Test
  void nullGivesNoKeyButAnAbsentValueIsUnknown() {
    Rule rule = rule("id integer, shelf integer", "unlink: ['s:${shelf}', 'i:${id}']");

    assertThat(insert(rule, row("1", null))).containsExactly("unlink i:1");
    assertThat(insert(rule, row("1")))
        .containsExactly("unknown: the log did not carry column \"shelf\"", "unlink i:1");
  }

  @Test
  void aFailureKeepsTheValueOutOfTheReasonAndLetsOtherKeysGo() {
    Rule rule = rule("n integer, s text", "unlink: ['a:${1 / n}', 'b:${s::integer}', 'c:${n}']");

    assertThat(insert(rule, row("0", "secret")))
        .containsExactly(
            "unknown: division by zero", "unknown: a value does not fit its type", "unlink c:0");
  }

  @Test
  void aConditionThatCannotBeEvaluatedOwesASweepAndLetsTheKeysGo() {
    Rule rule = rule(POSTS, "when: status = 'live'\nunlink: page:${id}");

    assertThat(delete(rule, row("1")))
        .containsExactly("unknown: the log did not carry column \"status\"", "unlink page:1");
  }

  @Test
  void aLookupAsksForEachRowAndItsColumnsWin() {
    Rule rule =
        compile(
            spec("lookup: SELECT slug FROM p WHERE id = :parent\nunlink: page:${slug}:${parent}"),
            table("parent integer, slug text"),
            columns("slug text"));
    var recorder = new Fixtures.Recorder();

    rule.applyLookup(row("1", "own"), row("kettle"), recorder);

    assertThat(recorder.lines).containsExactly("unlink page:kettle:1");
    assertThat(update(rule, row("1", "a"), row("2", "a")))
        .containsExactly("lookup [1]", "lookup [2]");
    assertThat(update(rule, row("1", "a"), row("1", "b"))).containsExactly("lookup [1]");
    assertThat(rule.columns()).containsExactly("parent");
  }

  @Test
  void differentUnnestsGiveEachCombinationAndEqualOnesShareTheirElement() {
    Rule rule =
        rule("a text[], b jsonb", "unlink: k:${unnest(a)}:${unnest(b)->>'n'}:${upper(unnest(a))}");

    assertThat(insert(rule, row("{x,NULL,\"y z\"}", "[{\"n\": 1}, {\"n\": \"two\"}]")))
        .containsExactly(
            "unlink k:x:1:X", "unlink k:x:two:X", "unlink k:y z:1:Y Z", "unlink k:y z:two:Y Z");
  }

  @Test
  void passingALimitOwesASweep() {
    Rule tags = rule("a integer[]", "unlink: k:${unnest(a)}");
    Rule names = rule("s text", "unlink: k:${s}");

    assertThat(insert(tags, row("{" + "1,".repeat(9_999) + "1}"))).containsOnly("unlink k:1");
    assertThat(insert(tags, row("{" + "1,".repeat(20_000) + "1}")))
        .hasSize(10_001)
        .endsWith("unknown: unnest gave more than 10000 elements for one row");
    assertThat(insert(names, row("x".repeat(16_383))))
        .containsExactly("unknown: a key or a message is longer than 16384 characters");
  }

  @Test
  void aColonFromTheRowIsFlaggedUnlessTheRuleSaysHowToSweep() {
    assertThat(insert(rule("s text", "unlink: k:${s}"), row("a:b")))
        .containsExactly("unlink k:a:b", "unsweepable");
    assertThat(insert(rule("s text", "unlink: k:${s}\nsweep: k:*"), row("a:b")))
        .containsExactly("unlink k:a:b");
    assertThat(insert(rule("s text", "unlink: k:${s || ':' || s}"), row("a")))
        .containsExactly("unlink k:a:a");
  }

  @Test
  void valuesTakeTheFormThatAnApplicationWrites() {
    Rule rule =
        rule(
            "b boolean, y bytea, c char, at timestamptz, createdAt date",
            "unlink: \"{k}:${b}:${y}:${c}:${epoch_ms(at)}:${to_char(at, 'HH24MISSUS')}:${createdAt}\"");

    assertThat(
            insert(
                rule, row("t", "\\x01ff", "a  ", "2026-01-02 08:34:05.120999+05:30", "2026-01-02")))
        .containsExactly("unlink {k}:true:01ff:a:1767323045120:030405120999:2026-01-02");
  }
}
