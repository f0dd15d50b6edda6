package dev.unstale.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LookupTest {
  private static Lookup lookup(String sql) {
    return Lookup.parse(sql, new Place("m.yaml", 1, 1));
  }

  @Test
  void eachParameterBecomesAQuestionMark() {
    Lookup lookup =
        lookup("SELECT a FROM p WHERE id=:id OR b = :\"Odd \"\"one\" OR c = :id::text;\n");

    assertThat(lookup.sql()).isEqualTo("SELECT a FROM p WHERE id=? OR b = ? OR c = ?::text");
    assertThat(lookup.parameters()).containsExactly("id", "Odd \"one", "id");
  }

  @Test
  void stringsNamesCommentsAndSlicesAreLeftAlone() {
    String sql =
        """
        SELECT ':a?', E'\\':b', $x$:c?$x$, "d:e?", f[1:n] -- :g?
        /* :h? */ FROM p""";

    assertThat(lookup(sql).sql()).isEqualTo(sql);
    assertThat(lookup(sql).parameters()).isEmpty();
  }

  @Test
  void whatOnlyLooksLikeAnotherDriversParameterIsLeftAlone() {
    String sql = "SELECT a$1, n %s, '$1', $$ $2 $$ FROM p";

    assertThat(lookup(sql).sql()).isEqualTo(sql);
  }

  @Test
  void questionMarkOperatorsAreEscaped() {
    assertThat(lookup("SELECT a FROM p WHERE m ? :k AND m ?| b AND m @? '$.a'").sql())
        .isEqualTo("SELECT a FROM p WHERE m ?? ? AND m ??| b AND m @?? '$.a'");
  }

  @Test
  void tablesAreUnquotedAndLeaveOutWithQueries() {
    Lookup lookup =
        lookup(
            """
            WITH RECURSIVE up AS (
              SELECT id, parent FROM Categories WHERE id = ANY(:ids)
              UNION SELECT c.id, c.parent FROM categories c JOIN up ON up.parent = c.id)
            SELECT up.id, (SELECT max(n) FROM shop."Stock Level") FROM up, unnest(:ids) AS u
            WHERE EXISTS (SELECT 1 FROM "Users") AND id = ANY(SELECT id FROM flags) LIMIT :n
            """);

    assertThat(lookup.tables()).containsExactly("Users", "categories", "flags", "shop.Stock Level");
  }
}
