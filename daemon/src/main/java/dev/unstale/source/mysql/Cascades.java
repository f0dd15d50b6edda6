package dev.unstale.source.mysql;

import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Operation;
import dev.unstale.mapping.Row;
import dev.unstale.mapping.RowChange;
import dev.unstale.mapping.TextRow;
import dev.unstale.source.ChangeListener;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.ValuesRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes up the changes that foreign keys cause, which InnoDB leaves out of the binlog.
 *
 * <p>Of a child row only the foreign key's own columns follow from the parent's change. A rule that
 * needs no others gets its exact keys, and any other finds a value absent and is swept.
 */
final class Cascades {
  private static final Set<String> ACTIONS = Set.of("CASCADE", "SET NULL");

  private final Map<String, List<Link>> byParent = new HashMap<>();
  private final Map<String, List<Link>> byChild = new HashMap<>();

  /** {@code exact} says that the child's values print as the parent's do. */
  private record Link(Schema.Key key, LoggedTable child, boolean exact) {}

  private record Made(Link link, RowChange change) {}

  /** Keeps the foreign keys that lead to a mapped table, however far. */
  Cascades(Schema schema, Set<String> mapped) {
    Map<String, List<Schema.Key>> acting =
        schema.keys().stream()
            .filter(key -> ACTIONS.contains(key.onDelete()) || ACTIONS.contains(key.onUpdate()))
            .collect(Collectors.groupingBy(Schema.Key::table));
    Set<String> reached = new HashSet<>(mapped);
    for (Deque<String> next = new ArrayDeque<>(mapped); !next.isEmpty(); ) {
      String child = next.remove();
      for (Schema.Key key : acting.getOrDefault(child, List.of())) {
        boolean exact =
            schema.columnsOf(child).stream()
                .filter(column -> key.columns().contains(column.name()))
                .allMatch(ColumnInfo::comparesExactly);
        Link link = new Link(key, new LoggedTable(child, key.columns()), exact);
        byParent.computeIfAbsent(key.parent(), id -> new ArrayList<>()).add(link);
        byChild.computeIfAbsent(child, id -> new ArrayList<>()).add(link);
        if (reached.add(key.parent())) {
          next.add(key.parent());
        }
      }
    }
  }

  boolean startAt(String table) {
    return byParent.containsKey(table);
  }

  /** Gives the listener a logged change, and all that it cascades to. */
  void deliver(LoggedTable table, RowChange change, ChangeListener listener) {
    listener.change(table, change);
    deliverCaused(table, change, listener);
  }

  void deliverCaused(LoggedTable table, RowChange change, ChangeListener listener) {
    if (change.operation() != Operation.INSERT && !byParent.isEmpty() && startAt(table.id())) {
      follow(table, change, listener, new HashSet<>());
    }
  }

  private void follow(
      LoggedTable table, RowChange change, ChangeListener listener, Set<Made> made) {
    for (Link link : byParent.getOrDefault(table.id(), List.of())) {
      RowChange caused = caused(link, table, change);
      if (caused != null && made.add(new Made(link, caused))) {
        listener.change(link.child(), caused);
        follow(link.child(), caused, listener, made);
      }
    }
  }

  private static @Nullable RowChange caused(Link link, LoggedTable parent, RowChange change) {
    List<String> logged =
        parent.columns().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    int[] columns =
        link.key().parentColumns().stream()
            .mapToInt(name -> logged.indexOf(name.toLowerCase(Locale.ROOT)))
            .toArray();
    Row before = requireNonNull(change.before());
    Row after = change.after();
    String action = after == null ? link.key().onDelete() : link.key().onUpdate();
    boolean unchanged =
        after != null
            && IntStream.of(columns).allMatch(column -> column < 0 || before.sameAs(after, column));
    boolean childless =
        IntStream.of(columns)
            .anyMatch(column -> column >= 0 && before.has(column) && before.text(column) == null);
    if (!ACTIONS.contains(action) || unchanged || childless) {
      return null;
    }
    Row old = values(before, columns, link.exact());
    if (action.equals("SET NULL")) {
      return new RowChange(
          Operation.UPDATE,
          old,
          new TextRow(Collections.<@Nullable String>nCopies(columns.length, null)));
    }
    return new RowChange(
        change.operation(), old, after == null ? null : values(after, columns, true));
  }

  private static Row values(Row parent, int[] columns, boolean exact) {
    Map<Integer, Optional<String>> values = new HashMap<>();
    for (int i = 0; exact && i < columns.length; i++) {
      if (columns[i] >= 0 && parent.has(columns[i])) {
        values.put(i, Optional.ofNullable(parent.text(columns[i])));
      }
    }
    return new ValuesRow(values);
  }

  /** Tells the listener that any row of a table may have changed, and so of its children. */
  void deliverUnknown(LoggedTable table, String cause, ChangeListener listener) {
    listener.unknown(table, cause);
    reach(table.id(), byParent, link -> link.child().id())
        .forEach(link -> listener.unknown(link.child(), cause));
  }

  /** The foreign keys through which a change elsewhere can reach this table. */
  List<Schema.Key> into(String table) {
    return reach(table, byChild, link -> link.key().parent()).stream().map(Link::key).toList();
  }

  private static Set<Link> reach(
      String table, Map<String, List<Link>> links, Function<Link, String> beyond) {
    Set<Link> reached = new LinkedHashSet<>();
    for (Deque<String> next = new ArrayDeque<>(List.of(table)); !next.isEmpty(); ) {
      links.getOrDefault(next.remove(), List.of()).stream()
          .filter(reached::add)
          .map(beyond)
          .forEach(next::add);
    }
    return reached;
  }

  /** For a rule that reads these columns, how each cascade into its table is handled. */
  List<String> explain(String table, Set<String> columns) {
    List<String> lines = new ArrayList<>();
    for (Link link : byChild.getOrDefault(table, List.of())) {
      Schema.Key key = link.key();
      String from = "a cascade from " + key.parentName();
      if (!link.exact() || !key.columns().containsAll(columns)) {
        String why =
            link.exact()
                ? "the rule reads more than " + String.join(", ", key.columns())
                : "its collation lets the child's text differ from the parent's";
        lines.add(from + " is swept, because " + why);
      } else {
        boolean deeper =
            byChild.getOrDefault(key.parent(), List.of()).stream()
                .anyMatch(above -> !above.key().columns().containsAll(key.parentColumns()));
        lines.add(
            from
                + " is followed exactly"
                + (deeper ? ", unless a cascade removed that row too: then it is swept" : ""));
      }
    }
    return lines;
  }
}
