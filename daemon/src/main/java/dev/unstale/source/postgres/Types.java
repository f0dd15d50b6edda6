package dev.unstale.source.postgres;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.source.jdbc.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The database's types, reduced to what keys depend on. */
final class Types {
  private static final Map<String, Kind> KINDS =
      Map.ofEntries(
          Map.entry("int2", Kind.SMALLINT),
          Map.entry("int4", Kind.INTEGER),
          Map.entry("int8", Kind.BIGINT),
          Map.entry("numeric", Kind.DECIMAL),
          Map.entry("float4", Kind.REAL),
          Map.entry("float8", Kind.DOUBLE),
          Map.entry("bool", Kind.BOOLEAN),
          Map.entry("text", Kind.TEXT),
          Map.entry("varchar", Kind.TEXT),
          Map.entry("name", Kind.TEXT),
          Map.entry("bpchar", Kind.CHAR),
          Map.entry("citext", Kind.CITEXT),
          Map.entry("uuid", Kind.UUID),
          Map.entry("bytea", Kind.BYTES),
          Map.entry("date", Kind.DATE),
          Map.entry("time", Kind.TIME),
          Map.entry("timestamp", Kind.TIMESTAMP),
          Map.entry("timestamptz", Kind.TIMESTAMPTZ),
          Map.entry("json", Kind.JSON),
          Map.entry("jsonb", Kind.JSONB));

  /** pgjdbc reports these names for integer columns that have a sequence. */
  private static final Map<String, String> SERIALS =
      Map.of("smallserial", "int2", "serial", "int4", "bigserial", "int8");

  private final Map<Long, Entry> byOid = new HashMap<>();
  private final Map<String, Entry> byName = new HashMap<>();

  /** {@code base} is a domain's type and {@code element} an array's, or else 0. */
  private record Entry(
      long oid, String name, char kind, long base, long element, List<String> labels) {}

  Types(Sql sql) {
    sql.list(
            """
            SELECT t.oid, t.typname, t.typtype, t.typbasetype, CASE WHEN t.typcategory = 'A' THEN t.typelem ELSE 0 END,
                   ARRAY(SELECT oid || '=' || enumlabel FROM pg_enum WHERE enumtypid = t.oid)
            FROM pg_type t LEFT JOIN pg_type element ON element.oid = t.typelem
            WHERE t.typrelid = 0 AND coalesce(element.typrelid, 0) = 0""",
            row ->
                new Entry(
                    row.getLong(1),
                    row.getString(2),
                    row.getString(3).charAt(0),
                    row.getLong(4),
                    row.getLong(5),
                    Pg.texts(row, 6)))
        .forEach(
            entry -> {
              byOid.put(entry.oid(), entry);
              byName.putIfAbsent(entry.name(), entry);
            });
  }

  SqlType of(long oid) {
    Entry entry = byOid.get(oid);
    if (entry == null) {
      return SqlType.of(Kind.OTHER);
    }
    if (entry.base() != 0) {
      return of(entry.base());
    }
    if (entry.element() != 0) {
      return new SqlType(of(entry.element()).kind(), true);
    }
    return SqlType.of(
        entry.kind() == 'e' ? Kind.ENUM : KINDS.getOrDefault(entry.name(), Kind.OTHER));
  }

  /** Takes a name as pgjdbc reports it, which may have a schema and quotes. */
  SqlType named(String name) {
    String bare = name.replaceFirst(".*\"\\.\"", "").replace("\"", "");
    Entry entry = byName.get(SERIALS.getOrDefault(bare, bare));
    return of(entry == null ? 0 : entry.oid());
  }

  /** The labels of the enum behind a type, each as {@code oid=label}. */
  List<String> labels(long oid) {
    Entry entry = byOid.get(oid);
    if (entry == null) {
      return List.of();
    }
    return entry.kind() == 'e' ? entry.labels() : labels(Math.max(entry.base(), entry.element()));
  }
}
