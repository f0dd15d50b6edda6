package dev.unstale.source.mysql;

import dev.unstale.mapping.RowChange;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.source.Capture;
import dev.unstale.source.CapturedColumn;
import dev.unstale.source.CapturedColumn.Form;
import dev.unstale.source.CapturedTable;
import dev.unstale.source.Catalog;
import dev.unstale.source.ChangeListener;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.jdbc.TableNames;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog as a reader of Debezium's records needs it. */
final class MySqlCapture implements Capture {
  private static final Pattern SCALE = Pattern.compile("(\\d+)\\)");

  private final Catalog catalog;
  private final SchemaWatch watch;
  private final Watched watched;
  private final Server server;
  private final Variables variables;
  private final String user;
  private final Map<String, CapturedTable> captured = new HashMap<>();

  MySqlCapture(
      MySqlCatalog catalog, SchemaWatch watch, Server server, Variables variables, String user) {
    this.catalog = catalog;
    this.watch = watch;
    this.watched = catalog.watched();
    this.server = server;
    this.variables = variables;
    this.user = user;
    watched.schema().names().stream()
        .map(TableNames.Entry::id)
        .filter(watched::has)
        .forEach(id -> captured.put(id, describe(id)));
  }

  private CapturedTable describe(String id) {
    return new CapturedTable(
        id,
        watched.columnsOf(id).stream()
            .collect(Collectors.toMap(ColumnInfo::name, MySqlCapture::describe)),
        null);
  }

  private static CapturedColumn describe(ColumnInfo column) {
    Kind kind = column.kind();
    Matcher declared = SCALE.matcher(column.fullType());
    boolean scaled = kind == Kind.DECIMAL || kind == Kind.TIMESTAMP;
    Form form =
        column.type().equals("bit") ? Form.BITS : kind == Kind.UUID ? Form.ROTATED : Form.PLAIN;
    return new CapturedColumn(
        column.name(),
        SqlType.of(kind),
        kind == Kind.OTHER ? Form.LOSSY : column.isUnsigned() ? Form.UNSIGNED : form,
        // A TIME comes in microseconds, whatever its precision.
        scaled
            ? OptionalInt.of(declared.find() ? Integer.parseInt(declared.group(1)) : 0)
            : OptionalInt.empty(),
        column.nullable(),
        constant(column.fallback()));
  }

  /** MariaDB prints a default as SQL, and MySQL as its bare value. */
  private static @Nullable String constant(@Nullable String fallback) {
    if (fallback == null || fallback.equals("NULL")) {
      return null;
    }
    if (fallback.matches("(?s)b?'.*'")) {
      return fallback
          .substring(fallback.indexOf('\'') + 1, fallback.length() - 1)
          .replace("''", "'");
    }
    return fallback.matches("(?i)current_timestamp.*") ? CapturedColumn.COMPUTED : fallback;
  }

  @Override
  public Catalog catalog(BooleanSupplier first) {
    return catalog;
  }

  /** The binlog calls a table by its name, so any name will do. */
  @Override
  public Optional<CapturedTable> table(String schema, String name) {
    String id = watched.idOf(schema, name);
    return Optional.of(captured.getOrDefault(id, CapturedTable.unmapped(id)));
  }

  @Override
  public void cascade(LoggedTable table, RowChange change, ChangeListener listener) {
    watched.cascades().deliverCaused(table, change, listener);
  }

  @Override
  public void unknown(LoggedTable table, String cause, ChangeListener listener) {
    watched.cascades().deliverUnknown(table, cause, listener);
  }

  @Override
  public void statement(String database, String text, ChangeListener listener) {
    LoggedStatement statement = new LoggedStatement(database, text);
    watch.noteDdl();
    if (statement.kind() == LoggedStatement.Kind.DDL
        || statement.kind() == LoggedStatement.Kind.DROP_DATABASE) {
      watched.changedBy(statement).forEach(id -> Changes.ddlChanged(id, listener));
    }
  }

  @Override
  public Collection<CapturedTable> tables() {
    return captured.values();
  }

  @Override
  public Map<String, String> connector(String topicPrefix) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(
        "connector.class",
        variables.isMariaDb()
            ? "io.debezium.connector.mariadb.MariaDbConnector"
            : "io.debezium.connector.mysql.MySqlConnector");
    settings.put("database.hostname", server.host().name());
    settings.put("database.port", Integer.toString(server.host().portOr(MySqlDatabase.PORT)));
    settings.put("database.user", user);
    settings.put("database.server.id", Integer.toString(topicPrefix.hashCode() >>> 2 | 1 << 30));
    settings.put(
        "table.include.list",
        Stream.concat(
                watched.schema().names().stream()
                    .filter(table -> watched.has(table.id()))
                    .map(TableNames.Entry::qualified),
                Stream.of(server.database() + "." + Heartbeat.TABLE))
            .map(table -> table.replaceAll("\\W", "\\\\$0").replace("\\,", "\\x2c"))
            .collect(Collectors.joining(",")));
    settings.put("schema.history.internal.kafka.topic", "schema-history." + topicPrefix);
    settings.put("snapshot.locking.mode", "none");
    // Otherwise it takes the year 0069 for 2069.
    settings.put("enable.time.adjuster", "false");
    return settings;
  }
}
