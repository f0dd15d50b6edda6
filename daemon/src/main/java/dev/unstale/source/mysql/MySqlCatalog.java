package dev.unstale.source.mysql;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Lookup;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.Table;
import dev.unstale.source.Catalog;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.Requirement;
import dev.unstale.source.Requirement.Effect;
import dev.unstale.source.jdbc.JdbcLookups;
import dev.unstale.source.jdbc.Sql;
import dev.unstale.source.jdbc.TableNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The mapped tables of a MySQL or MariaDB database, and what the server lacks to serve them. */
final class MySqlCatalog implements Catalog {
  private static final String COLUMN = "column ";
  private static final String ORDER = "order";
  private static final String CASCADES = "cascades";

  private final Sql sql;
  private final SchemaWatch watch;
  private final Watched watched;
  private final Grants grants;
  private final Variables variables;
  private final Map<String, Table> byName = new HashMap<>();
  private final Map<String, Table> byId = new HashMap<>();

  MySqlCatalog(Sql sql, SchemaWatch watch, Set<String> wanted, Grants grants) {
    this.sql = sql;
    this.watch = watch;
    this.watched = watch.watch(wanted);
    this.grants = grants;
    Variables settings = Variables.read(sql);
    this.variables =
        new Grants(sql, null).has(monitor(settings), "*", "*")
            ? settings.withFilter(sql)
            : settings;
    for (String name : wanted) {
      watched
          .names()
          .find(name)
          .filter(TableNames.Entry::isTable)
          .ifPresent(
              entry ->
                  byName.put(
                      name, byId.computeIfAbsent(entry.id(), id -> watched.schema().table(entry))));
    }
  }

  private static String monitor(Variables server) {
    return server.isMariaDb() ? "BINLOG MONITOR" : "REPLICATION CLIENT";
  }

  Watched watched() {
    return watched;
  }

  private String idOf(Table table) {
    return watched.idOf(table.schema(), table.name());
  }

  @Override
  public Optional<Table> table(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  @Override
  public String whyMissing(String name) {
    return watched.names().whyNoTable(name);
  }

  @Override
  public List<Table> tablesOf(LoggedTable logged) {
    return Stream.ofNullable(byId.get(logged.id())).toList();
  }

  /** The binlog calls a table by its name, and a partition by its table's. */
  @Override
  public boolean knows(LoggedTable logged) {
    return true;
  }

  @Override
  public boolean hasParts(Table table) {
    return false;
  }

  /**
   * DDL is in the binlog, but the catalog hears of it a moment later. These are the facts by which
   * rows are read, so that a sweep covers any that were read by the old ones meanwhile.
   */
  @Override
  public Map<String, String> facts(Table table, Map<String, String> earlier) {
    List<ColumnInfo> columns = watched.columnsOf(idOf(table));
    Map<String, String> facts = new TreeMap<>();
    columns.forEach(
        column -> facts.put(COLUMN + column.name(), column.fullType() + " " + column.collation()));
    facts.put(ORDER, columns.stream().map(ColumnInfo::name).collect(Collectors.joining("/")));
    facts.put(
        CASCADES,
        watched.cascades().into(idOf(table)).stream()
            .map(
                key ->
                    key.table()
                        + key.columns()
                        + key.parent()
                        + key.parentColumns()
                        + key.onDelete()
                        + "/"
                        + key.onUpdate())
            .sorted()
            .collect(Collectors.joining(" ")));
    return facts;
  }

  @Override
  public Optional<String> changeSince(Table table, Map<String, String> earlier) {
    Map<String, String> now = facts(table, earlier);
    if (!Objects.equals(now.get(CASCADES), earlier.get(CASCADES))) {
      return Optional.of("the foreign keys that cascade to its table changed");
    }
    // Rows with another number of columns are never read by their order.
    boolean reordered =
        now.size() == earlier.size() && !Objects.equals(now.get(ORDER), earlier.get(ORDER));
    boolean retyped =
        now.keySet().stream()
            .anyMatch(
                fact ->
                    fact.startsWith(COLUMN)
                        && earlier.containsKey(fact)
                        && !Objects.equals(now.get(fact), earlier.get(fact)));
    return reordered || retyped ? Optional.of("its table's columns changed") : Optional.empty();
  }

  @Override
  public List<Column> describe(Lookup lookup) throws InvalidLookup {
    return JdbcLookups.describe(sql, lookup, JdbcValues::typeOf);
  }

  @Override
  public List<Requirement> requirements() {
    List<Requirement> unmet = new ArrayList<>();
    if (!variables.get("log_bin").equals("ON")) {
      unmet.add(
          new Requirement(
              Effect.NO_STREAM,
              "the binlog is off; put log_bin and a server_id in the server's option file, and restart it"));
    }
    need("binlog_format", "ROW", Effect.UNKNOWN_KEYS).ifPresent(unmet::add);
    need("binlog_row_image", "FULL", Effect.UNKNOWN_KEYS).ifPresent(unmet::add);
    need("binlog_order_commits", "ON", Effect.UNSEEN_CHANGES).ifPresent(unmet::add);
    need("binlog_row_metadata", "FULL", Effect.ADVICE).ifPresent(unmet::add);
    if (!watched.hasHeartbeat()) {
      unmet.add(
          new Requirement(
              Effect.NO_STREAM,
              "the table " + Heartbeat.TABLE + " does not exist",
              Heartbeat.CREATE));
    }
    grants
        .need(
            Effect.NO_STREAM, "read the binlog", "*", "*", "REPLICATION SLAVE", monitor(variables))
        .ifPresent(unmet::add);
    grants
        .need(
            Effect.NO_STREAM,
            "write its heartbeat",
            watch.database(),
            Heartbeat.TABLE,
            "SELECT",
            "INSERT",
            "UPDATE")
        .ifPresent(unmet::add);
    unmet.addAll(ofDatabase(watch.database()));
    return unmet;
  }

  private Optional<Requirement> need(String setting, String value, Effect effect) {
    String found = variables.get(setting);
    if (found.isEmpty() || found.equals(value)) {
      return Optional.empty();
    }
    String message =
        setting
            + " is "
            + found
            + " but "
            + (effect == Effect.ADVICE
                ? "should be " + value + ", or adding a column causes a sweep"
                : "must be " + value);
    String assignment = setting + " = " + value;
    return Optional.of(
        variables.isMariaDb()
            ? new Requirement(
                effect,
                message + " (put it in the option file too)",
                "SET GLOBAL " + assignment.replace(value, "'" + value + "'"))
            : new Requirement(
                effect, message, "SET PERSIST " + assignment.replace(value, "'" + value + "'")));
  }

  /** Without REFERENCES, the server hides foreign keys and so the cascades that they cause. */
  private List<Requirement> ofDatabase(String database) {
    List<Requirement> unmet = new ArrayList<>();
    grants
        .need(
            Effect.UNSEEN_CHANGES,
            "see the tables and foreign keys of " + database,
            database,
            "*",
            "SELECT",
            "REFERENCES")
        .ifPresent(unmet::add);
    if (!variables.filter().logs(database)) {
      unmet.add(
          new Requirement(
              Effect.UNSEEN_CHANGES,
              "the binlog leaves out "
                  + database
                  + "; change binlog_do_db or binlog_ignore_db, and restart the server"));
    }
    return unmet;
  }

  @Override
  public List<Requirement> requirements(Table table, Set<String> columns, Set<String> oldColumns) {
    String id = idOf(table);
    List<Requirement> unmet = new ArrayList<>();
    Stream.concat(
            Stream.of(table.schema()),
            watched.cascades().into(id).stream().map(Schema.Key::parentSchema))
        .distinct()
        .filter(database -> !database.equals(watch.database()))
        .forEach(database -> unmet.addAll(ofDatabase(database)));
    if (watched.schema().versioned().contains(id)) {
      unmet.add(
          new Requirement(
              Effect.UNSEEN_CHANGES,
              table.qualifiedName()
                  + " is system-versioned, so the binlog shows its deletes as updates; it cannot be mapped"));
    }
    for (ColumnInfo column : watched.columnsOf(id)) {
      if (columns.contains(column.name()) && column.kind() == SqlType.Kind.OTHER) {
        unmet.add(
            new Requirement(
                Effect.UNKNOWN_KEYS,
                "the column \""
                    + column.name()
                    + "\" of "
                    + table.qualifiedName()
                    + " is "
                    + (column.fullType() + " " + column.collation()).strip()
                    + ", which cannot be read from the binlog; use a generated column of a plain type"));
      }
    }
    watched
        .cascades()
        .explain(id, columns)
        .forEach(line -> unmet.add(new Requirement(Effect.ADVICE, line)));
    return unmet;
  }

  @Override
  public List<Requirement> requirements(Lookup lookup) {
    return lookup.tables().stream()
        .flatMap(name -> watched.names().find(name).stream())
        .filter(table -> !table.visible())
        .flatMap(
            table ->
                grants
                    .need(
                        Effect.UNKNOWN_KEYS,
                        "read " + table.qualified(),
                        table.schema(),
                        table.name(),
                        "SELECT")
                    .stream())
        .toList();
  }

  @Override
  public String quote(String identifier) {
    return Server.quote(identifier);
  }

  @Override
  public boolean isOutdated() {
    return !Variables.read(sql).values().equals(variables.values())
        || watch.hasChangedSince(watched.schema());
  }
}
