package dev.unstale.source.postgres;

import dev.unstale.mapping.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every table's name, to find the one that a mapping means. */
final class TableNames {
  private final List<Entry> entries;
  private final Map<String, List<Entry>> byFoldedName = new HashMap<>();

  /**
   * @param kind {@code pg_class.relkind}
   * @param visible whether the search path finds it without its schema
   */
  record Entry(
      long oid, String schema, String name, char kind, boolean visible, boolean partition) {
    boolean isTable() {
      return kind == 'r' || kind == 'p';
    }

    String qualified() {
      return schema + "." + name;
    }

    /** The name that a mapping would use. */
    String shortest() {
      return visible ? name : qualified();
    }

    Stream<String> spellings() {
      return visible ? Stream.of(name, qualified()) : Stream.of(qualified());
    }
  }

  TableNames(Sql sql) {
    this.entries =
        sql.list(
            """
            SELECT c.oid, nspname, relname, relkind, pg_table_is_visible(c.oid), relispartition
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
            ORDER BY nspname, relname""",
            row ->
                new Entry(
                    row.getLong(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4).charAt(0),
                    row.getBoolean(5),
                    row.getBoolean(6)));
    for (Entry entry : entries) {
      entry
          .spellings()
          .forEach(
              name ->
                  byFoldedName.computeIfAbsent(fold(name), folded -> new ArrayList<>()).add(entry));
    }
  }

  static String fold(String name) {
    return name.replace("\"", "").toLowerCase(Locale.ROOT);
  }

  List<Entry> entries() {
    return entries;
  }

  /** An exact match, or else the only one that differs by case or quotes. */
  Optional<Entry> find(String name) {
    List<Entry> alike = byFoldedName.getOrDefault(fold(name), List.of());
    return Stream.of(name, name.replace("\"", ""))
        .flatMap(exact -> alike.stream().filter(entry -> entry.spellings().anyMatch(exact::equals)))
        .findFirst()
        .or(() -> alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty());
  }

  String whyNoTable(String name) {
    if (find(name).isPresent()) {
      return name
          + " is a view or a foreign table, whose changes are not logged; map the tables behind it";
    }
    String hint =
        entries.stream()
            .filter(entry -> fold(entry.name()).equals(fold(name)))
            .map(entry -> "; did you mean \"" + entry.qualified() + "\"?")
            .findFirst()
            .orElseGet(
                () -> Spelling.suggest(name, entries.stream().flatMap(Entry::spellings).toList()));
    return "the database has no table \"" + name + "\"" + hint;
  }
}
