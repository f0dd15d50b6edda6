package dev.unstale.source.postgres;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.source.CapturedColumn;
import dev.unstale.source.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what the catalog knows of columns and Debezium's records do not say. */
final class CapturedColumns {
  /** Each domain and array is followed down to the type that it is made of. */
  private static final String QUERY =
      """
      WITH RECURSIVE c AS (
        SELECT attrelid, attname, atttypid AS declared, atttypid AS base, atttypmod AS modifier, NOT attnotnull AS nullable,
               CASE WHEN attgenerated = '' THEN pg_get_expr(adbin, 0) END AS fallback
        FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
        WHERE attrelid = ANY (?::oid[]) AND attnum > 0 AND NOT attisdropped
        UNION ALL SELECT attrelid, attname, declared, CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END,
                         greatest(modifier, typtypmod), nullable, coalesce(fallback, typdefault)
        FROM c JOIN pg_type t ON t.oid = base WHERE typtype = 'd' OR typcategory = 'A')
      SELECT attrelid, attname, declared, typname, modifier, nullable, fallback
      FROM c JOIN pg_type t ON t.oid = base WHERE typtype <> 'd' AND typcategory <> 'A'""";

  /** The types outside {@link Kind} that Debezium passes on as the server printed them. */
  private static final Set<String> VERBATIM =
      Set.of(
          "inet",
          "cidr",
          "macaddr",
          "macaddr8",
          "int4range",
          "int8range",
          "numrange",
          "daterange",
          "tsrange",
          "ltree",
          "tsvector",
          "xml",
          "oid");

  private static final Pattern CONSTANT =
      Pattern.compile("(?s)(?:'((?:[^']|'')*+)'|([\\d.]++|true|false))(?:::[^']*)?");

  private CapturedColumns() {}

  /** By each table's oid, and then by name. */
  static Map<Long, Map<String, CapturedColumn>> read(
      Sql sql, Types types, Collection<PostgresCatalog.Mapped> tables) {
    List<Long> oids =
        tables.stream()
            .flatMap(table -> Stream.concat(Stream.of(table.relation()), table.parts().stream()))
            .map(Relation::oid)
            .toList();
    return sql
        .list(QUERY, row -> Map.entry(row.getLong(1), column(row, types)), (Object) Pg.array(oids))
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey,
                Collectors.toMap(each -> each.getValue().name(), Map.Entry::getValue)));
  }

  private static CapturedColumn column(ResultSet row, Types types) throws SQLException {
    SqlType type = types.of(row.getLong(3));
    int modifier = row.getInt(5);
    // A decimal's scale is a signed number in the low 11 bits, above a header of 4.
    int scale = type.kind() == Kind.DECIMAL ? (modifier - 4) << 21 >> 21 : modifier;
    // Debezium makes a name NULL, and takes a negative scale for a huge one.
    boolean lossy =
        (type.kind() == Kind.OTHER && !VERBATIM.contains(row.getString(4)))
            || row.getString(4).equals("name")
            || (modifier >= 0 && scale < 0);
    String fallback = row.getString(7);
    return new CapturedColumn(
        row.getString(2),
        type,
        lossy ? CapturedColumn.Form.LOSSY : CapturedColumn.Form.PLAIN,
        modifier < 0 ? OptionalInt.empty() : OptionalInt.of(scale),
        row.getBoolean(6),
        fallback == null || fallback.startsWith("NULL") ? null : constant(fallback));
  }

  private static String constant(String expression) {
    Matcher constant = CONSTANT.matcher(expression);
    if (!constant.matches()) {
      return CapturedColumn.COMPUTED;
    }
    return constant.group(1) == null ? constant.group(2) : constant.group(1).replace("''", "'");
  }
}
