package dev.unstale.source.postgres;

import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Starter.ForeignKey;
import dev.unstale.mapping.Starter.TableOutline;
import dev.unstale.source.jdbc.Sql;
import dev.unstale.source.jdbc.TableNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the tables and their keys, for a first mapping file. */
final class Outlines {
  private record Constraint(long table, boolean primary, List<String> columns, String referenced) {}

  private Outlines() {}

  static List<TableOutline> read(Sql sql) {
    Set<Long> notToMap =
        Set.copyOf(
            sql.list(
                "SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e' UNION SELECT oid FROM pg_class WHERE relispartition",
                row -> row.getLong(1)));
    List<TableNames.Entry<Long>> entries =
        Pg.tableNames(sql).entries().stream()
            .filter(entry -> entry.isTable() && !notToMap.contains(entry.id()))
            .toList();
    Map<Long, Relation> relations =
        Relation.read(sql, entries.stream().map(TableNames.Entry::id).toList());
    Map<Long, List<Constraint>> constraints =
        sql
            .list(
                """
                SELECT conrelid, contype = 'p',
                       ARRAY(SELECT attname FROM unnest(conkey) WITH ORDINALITY AS k (number, place)
                             JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place),
                       coalesce((SELECT relname FROM pg_class WHERE oid = confrelid), '')
                FROM pg_constraint WHERE contype IN ('p', 'f') AND conparentid = 0 ORDER BY conname""",
                row ->
                    new Constraint(
                        row.getLong(1), row.getBoolean(2), Pg.texts(row, 3), row.getString(4)))
            .stream()
            .collect(Collectors.groupingBy(Constraint::table));
    Types types = new Types(sql);
    List<TableOutline> outlines = new ArrayList<>();
    for (TableNames.Entry<Long> entry : entries) {
      Relation relation = requireNonNull(relations.get(entry.id()));
      List<Constraint> own = constraints.getOrDefault(entry.id(), List.of());
      if (relation.logged()) {
        outlines.add(
            new TableOutline(
                entry.shortest(),
                relation.asTable(entry, types),
                own.stream()
                    .filter(Constraint::primary)
                    .flatMap(key -> key.columns().stream())
                    .toList(),
                own.stream()
                    .filter(key -> !key.primary())
                    .map(key -> new ForeignKey(key.columns(), key.referenced()))
                    .toList()));
      }
    }
    return outlines;
  }
}
