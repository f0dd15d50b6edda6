package dev.unstale.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.mapping.Starter.ForeignKey;
import dev.unstale.mapping.Starter.TableOutline;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class StarterTest {
  @Test
  void writesAKeyPerRowAndACounterPerParent() {
    String yaml =
        Starter.write(
            List.of(
                new TableOutline(
                    "products",
                    Fixtures.table("id integer, version integer, category_id integer"),
                    List.of("id"),
                    List.of(new ForeignKey(List.of("category_id"), "categories"))),
                new TableOutline(
                    "iot.Readings",
                    Fixtures.table("deviceId uuid, taken_at timestamptz"),
                    List.of("deviceId", "taken_at"),
                    List.of()),
                new TableOutline("audit log", Fixtures.table("line text"), List.of(), List.of())));

    assertThat(yaml)
        .endsWith(
            """
            tables:
              products:
                # The cached row, under its old and its new version.
                unlink: "products:${id}:v${version}"
                # A generation for each parent: put it in the keys of the parent's lists.
                incr:
                  - "gen:categories:${category_id}:products"

              iot.Readings:
                # The cached row. An insert drops a cached "not found".
                unlink: "iot.Readings:${\\"deviceId\\"}:${epoch_ms(taken_at)}"

              "audit log":
                # No primary key names a row, so one counter covers the whole table.
                incr:
                  - "gen:audit_log"
            """);
  }

  @Property(seed = "1", tries = 500)
  void whatItWritesLoadsAndCompiles(
      @ForAll("names") String tableName,
      @ForAll("names") String column,
      @ForAll SqlType.Kind kind,
      @ForAll boolean array) {
    var table = new Table("s", tableName, List.of(new Column(column, new SqlType(kind, array))));
    var parent = new ForeignKey(List.of(column), tableName);

    String yaml =
        Starter.write(
            List.of(new TableOutline(tableName, table, List.of(column), List.of(parent))));

    RuleSpec spec = Fixtures.load(yaml).rules().get(0);
    assertThat(spec.table()).isEqualTo(tableName);
    assertThat(Fixtures.compile(spec, table, List.of()).columns()).containsExactly(column);
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.oneOf(
        Arbitraries.of("null", "true", "select", "from", "current_date", "<<", "x-a", "a.b", "ID"),
        Arbitraries.strings()
            .withChars("aZ_1 .\"'`\\${}()[]:#*@\n\t\u0001\u0085é日")
            .ofMinLength(1)
            .ofMaxLength(6));
  }
}
