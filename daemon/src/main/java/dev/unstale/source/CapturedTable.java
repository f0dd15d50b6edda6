package dev.unstale.source;

import dev.unstale.mapping.Table;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table, with what Debezium's records leave unsaid.
 *
 * @param id as in {@link LoggedTable}
 * @param identity the columns whose old values are logged, or null if all are. Debezium invents the
 *     old values of the others.
 */
public record CapturedTable(
    String id, Map<String, CapturedColumn> columns, @Nullable Set<String> identity) {
  public static CapturedTable unmapped(String id) {
    return new CapturedTable(id, Map.of(), null);
  }

  /** What keeps a rule from being served that reads these of the table's columns. */
  public Stream<Requirement> lacks(Table table, Set<String> read) {
    return read.stream()
        .filter(
            name ->
                columns.containsKey(name) && columns.get(name).form() == CapturedColumn.Form.LOSSY)
        .map(
            name ->
                new Requirement(
                    Requirement.Effect.UNKNOWN_KEYS,
                    "Debezium's records do not keep the text of the column \""
                        + name
                        + "\" of "
                        + table.qualifiedName()
                        + "; use a column of a plain type"));
  }
}
