package dev.unstale.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.List;
import org.junit.jupiter.api.Test;

class DoubtsTest {
  private static List<String> doubts(String key) {
    var file = new MappingFile("m.yaml", "tables: { t: { unlink: \"" + key + "\" } }");
    return Mappings.parse(List.of(file), problem -> fail(problem.toString()))
        .rules()
        .get(0)
        .doubts(Fixtures.table("id integer, doc text"));
  }

  @Test
  void anotherLanguagesPlaceholderIsDoubted() {
    for (String written : List.of("{id}", "#{id}", "{{ id }}", "$id")) {
      assertThat(doubts("post:" + written + ":page"))
          .containsExactly(written + " is fixed text; write ${id} for the row's value");
    }
    assertThat(doubts("post:%s"))
        .containsExactly("%s is fixed text; write ${column} for the row's value");
  }

  @Test
  void aWildcardIsDoubted() {
    assertThat(doubts("post:${id}:*"))
        .containsExactly(
            "* is fixed text, not a wildcard; reach many keys with incr, purge or a lookup");
  }

  @Test
  void keysJoinedByACommaAreDoubted() {
    assertThat(doubts("post:${id}, page:${doc}"))
        .containsExactly("the comma is part of one key; write several as [\"…\", \"…\"]");
  }

  @Test
  void hashTagsAndExpressionsAreNot() {
    for (String key :
        List.of("{doc}:${id}", "{posts}:all", "post:{${id}}", "k:${id * 2}", "k:${left(doc, 2)}")) {
      assertThat(doubts(key)).as(key).isEmpty();
    }
  }
}
