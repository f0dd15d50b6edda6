package dev.unstale.source.mysql;

import dev.unstale.source.jdbc.TableNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One reading of the schema, with the tables whose rows the stream must read. It never changes. */
final class Watched {
  private final Schema schema;
  private final TableNames<String> names;
  private final Variables variables;
  private final String heartbeat;
  private final Set<String> mapped = new HashSet<>();
  private final Cascades cascades;

  Watched(Schema schema, Set<String> wanted, String database, Variables variables) {
    this.schema = schema;
    this.names = new TableNames<>(schema.names());
    this.variables = variables;
    this.heartbeat = idOf(database, Heartbeat.TABLE);
    wanted.forEach(name -> names.find(name).ifPresent(entry -> mapped.add(entry.id())));
    this.cascades = new Cascades(schema, mapped);
  }

  Schema schema() {
    return schema;
  }

  TableNames<String> names() {
    return names;
  }

  Cascades cascades() {
    return cascades;
  }

  String idOf(String database, String table) {
    return variables.tableId(database, table);
  }

  List<ColumnInfo> columnsOf(String id) {
    return schema.columnsOf(id);
  }

  boolean has(String id) {
    return mapped.contains(id) || cascades.startAt(id);
  }

  boolean isHeartbeat(String id) {
    return id.equals(heartbeat);
  }

  boolean hasHeartbeat() {
    return !columnsOf(heartbeat).isEmpty();
  }

  /** Managed services write their own tables with statements, whatever the format. */
  boolean isBookkeeping(LoggedStatement.Name table) {
    return table.schema().equals("mysql") || isHeartbeat(idOf(table.schema(), table.table()));
  }

  /** The mapped tables whose rows a DDL statement may have changed. */
  List<String> changedBy(LoggedStatement statement) {
    if (statement.kind() == LoggedStatement.Kind.DROP_DATABASE) {
      String inside = idOf(statement.subject().table(), "");
      return mapped.stream().filter(id -> id.startsWith(inside)).toList();
    }
    return statement.tables().stream()
        .map(name -> idOf(name.schema(), name.table()))
        .filter(mapped::contains)
        .distinct()
        .toList();
  }
}
