package dev.unstale.plan;

import dev.unstale.mapping.Row;
import dev.unstale.mapping.RowChange;
import dev.unstale.mapping.Table;
import dev.unstale.source.LoggedTable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the rows of a logged table to the rules of a mapped one. Columns are matched by name: a
 * partition may order them differently, and a backlog may predate one.
 */
public final class Route {
  private final Table table;
  private final List<PlannedRule> rules;
  private final int[] loggedIndexes;
  private final boolean sameOrder;

  Route(LoggedTable logged, Table table, List<PlannedRule> rules) {
    this.table = table;
    this.rules = List.copyOf(rules);
    this.loggedIndexes =
        table.columns().stream()
            .mapToInt(column -> logged.columns().indexOf(column.name()))
            .toArray();
    this.sameOrder = IntStream.range(0, loggedIndexes.length).allMatch(i -> loggedIndexes[i] == i);
  }

  public Table table() {
    return table;
  }

  public List<PlannedRule> rules() {
    return rules;
  }

  /** The change with its rows indexed by the mapped table's columns. */
  public RowChange carry(RowChange change) {
    return sameOrder
        ? change
        : new RowChange(change.operation(), reorder(change.before()), reorder(change.after()));
  }

  private @Nullable Row reorder(@Nullable Row row) {
    return row == null ? null : new Reordered(row);
  }

  private final class Reordered implements Row {
    private final Row logged;

    Reordered(Row logged) {
      this.logged = logged;
    }

    @Override
    public boolean has(int column) {
      return loggedIndexes[column] >= 0 && logged.has(loggedIndexes[column]);
    }

    @Override
    public @Nullable String text(int column) {
      return logged.text(loggedIndexes[column]);
    }

    @Override
    public boolean sameAs(Row other, int column) {
      return other instanceof Reordered that
          ? loggedIndexes[column] >= 0 && logged.sameAs(that.logged, loggedIndexes[column])
          : Row.super.sameAs(other, column);
    }
  }
}
