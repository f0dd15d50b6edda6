package dev.unstale.source.postgres;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Table;
import dev.unstale.source.jdbc.Sql;
import dev.unstale.source.jdbc.TableNames;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A mapped table or one of its parts, with what its system catalogs say of it.
 *
 * @param kind {@code relkind}: r holds rows, p is partitioned, f is foreign
 * @param sqlName its name for use in a statement
 * @param file changes whenever its rows are written anew
 * @param identity {@code relreplident}
 * @param identityColumns those of the primary key or of the identity's index, if it can serve
 * @param attachment tells one attachment to a parent from the next
 * @param bornAttached whether it was created as a part, and so never held a row outside its parent
 */
record Relation(
    long oid,
    long schemaOid,
    String sqlName,
    char kind,
    boolean logged,
    long file,
    char identity,
    Set<String> identityColumns,
    List<Long> parents,
    String attachment,
    boolean bornAttached,
    List<Attribute> attributes) {

  /**
   * A column.
   *
   * @param generated s for stored, v for virtual, else empty
   * @param version changes with every alteration of the column
   */
  record Attribute(String name, int number, long type, String generated, String version) {}

  /** These tables and all their descendants. It takes no lock on them. */
  static Map<Long, Relation> read(Sql sql, Collection<Long> roots) {
    long[] oids =
        Pg.array(
            sql.list(
                """
                WITH RECURSIVE tree AS (
                  SELECT unnest(?::oid[]) AS oid
                  UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
                SELECT oid FROM tree""",
                row -> row.getLong(1),
                (Object) Pg.array(roots)));
    Map<Long, List<Attribute>> attributes = attributes(sql, oids);
    // ATTACH PARTITION and INHERIT update each column's catalog row, whereas CREATE TABLE writes
    // them in the same command as the system columns' rows.
    List<Relation> relations =
        sql.list(
            """
            SELECT c.oid, relnamespace, format('%I.%I', nspname, relname), relkind, relpersistence = 'p', relfilenode, relreplident,
                   ARRAY(SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid
                         WHERE indrelid = c.oid AND indisvalid AND indimmediate AND attnum = ANY (indkey[0:indnkeyatts - 1])
                           AND CASE WHEN relkind = 'p' OR relreplident = 'd' THEN indisprimary ELSE relreplident = 'i' AND indisreplident END),
                   ARRAY(SELECT inhparent::text FROM pg_inherits WHERE inhrelid = c.oid),
                   (SELECT coalesce(string_agg(xmin::text, ','), '') FROM pg_inherits WHERE inhrelid = c.oid),
                   EXISTS (
                          SELECT FROM pg_attribute a JOIN pg_attribute s ON s.attrelid = a.attrelid AND s.attnum = -1
                          WHERE a.attrelid = c.oid AND a.attinhcount > 0 AND a.xmin = s.xmin AND a.cmin = s.cmin)
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = ANY (?::oid[])""",
            row ->
                new Relation(
                    row.getLong(1),
                    row.getLong(2),
                    row.getString(3),
                    row.getString(4).charAt(0),
                    row.getBoolean(5),
                    row.getLong(6),
                    row.getString(7).charAt(0),
                    Set.copyOf(Pg.texts(row, 8)),
                    Pg.texts(row, 9).stream().map(Long::valueOf).toList(),
                    row.getString(10),
                    row.getBoolean(11),
                    attributes.getOrDefault(row.getLong(1), List.of())),
            (Object) oids);
    return relations.stream()
        .collect(Collectors.toMap(Relation::oid, relation -> relation, (a, b) -> a, TreeMap::new));
  }

  private static Map<Long, List<Attribute>> attributes(Sql sql, long[] oids) {
    return sql
        .list(
            """
            SELECT attrelid, attname, attnum, atttypid, attgenerated, xmin FROM pg_attribute
            WHERE attrelid = ANY (?::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""",
            row ->
                Map.entry(
                    row.getLong(1),
                    new Attribute(
                        row.getString(2),
                        row.getInt(3),
                        row.getLong(4),
                        row.getString(5),
                        row.getString(6))),
            (Object) oids)
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  boolean holdsRows() {
    return kind != 'p';
  }

  Table asTable(TableNames.Entry<Long> name, Types types) {
    return new Table(
        name.schema(),
        name.name(),
        attributes.stream()
            .map(column -> new Column(column.name(), types.of(column.type())))
            .toList());
  }
}
