package dev.unstale.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Table;
import dev.unstale.source.Capture;
import dev.unstale.source.CapturedColumn;
import dev.unstale.source.CapturedTable;
import dev.unstale.source.Catalog;
import dev.unstale.source.jdbc.Sql;
import java.net.URLDecoder;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The tables as Debezium's records name and fill them. */
final class PostgresCapture implements Capture {

  private static final String SLOTS =
      "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND NOT temporary AND confirmed_flush_lsn IS NOT NULL";

  private final Sql sql;
  private final Server server;
  private final PostgresCatalog catalog;
  private final String name;
  private final Set<String> slots;
  private final Map<List<String>, Long> oids = new HashMap<>();
  private final Set<Long> existing = new HashSet<>();
  private final Map<Long, CapturedTable> captured = new HashMap<>();
  private final Map<Long, Table> partitioned = new HashMap<>();

  PostgresCapture(Sql sql, Server server, PostgresCatalog catalog, String name) {
    this.sql = sql;
    this.server = server;
    this.catalog = catalog;
    this.name = name;
    this.slots = readSlots();
    catalog.names().forEach(entry -> oids.put(List.of(entry.schema(), entry.name()), entry.id()));
    existing.addAll(oids.values());
    Map<Long, Map<String, CapturedColumn>> columns =
        CapturedColumns.read(sql, catalog.types(), catalog.mapped().values());
    catalog
        .mapped()
        .forEach(
            (table, mapped) -> {
              long oid = mapped.relation().oid();
              for (Relation part : mapped.parts()) {
                add(part.oid(), List.of(part), columns);
              }
              // A publication may have the partitions' changes go under their parent's name.
              if (!mapped.relation().holdsRows()) {
                add(oid, mapped.parts(), columns);
                partitioned.put(oid, table);
              }
            });
  }

  private void add(long oid, List<Relation> parts, Map<Long, Map<String, CapturedColumn>> columns) {
    Set<String> identity =
        parts.stream()
            .filter(part -> part.identity() != 'f')
            .map(Relation::identityColumns)
            .reduce(
                (one, other) -> one.stream().filter(other::contains).collect(Collectors.toSet()))
            .orElse(null);
    captured.put(
        oid, new CapturedTable(Long.toString(oid), columns.getOrDefault(oid, Map.of()), identity));
  }

  private Set<String> readSlots() {
    return Set.copyOf(sql.list(SLOTS, row -> row.getString(1)));
  }

  @Override
  public Catalog catalog(BooleanSupplier first) {
    return new CapturedCatalog(catalog, this, first);
  }

  @Override
  public Optional<CapturedTable> table(String schema, String table) {
    return Optional.ofNullable(oids.get(List.of(schema, table)))
        .map(oid -> captured.getOrDefault(oid, CapturedTable.unmapped(oid.toString())));
  }

  CapturedTable table(long oid) {
    return requireNonNull(captured.get(oid));
  }

  boolean exists(long oid) {
    return existing.contains(oid);
  }

  /** The mapped table that this is, if it is one that holds no rows itself. */
  Optional<Table> partitioned(long oid) {
    return Optional.ofNullable(partitioned.get(oid));
  }

  /** The database's logical slots, one of which is the connector's. */
  Set<String> slots() {
    return slots;
  }

  boolean haveSlotsChanged() {
    return !readSlots().equals(slots);
  }

  boolean ownsPublication() {
    return catalog.publication().name().equals(name);
  }

  @Override
  public Collection<CapturedTable> tables() {
    return captured.values();
  }

  @Override
  public Map<String, String> connector(String topicPrefix) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
    settings.put("database.hostname", server.host());
    settings.put("database.port", Integer.toString(server.port()));
    settings.put("database.dbname", URLDecoder.decode(server.database(), UTF_8));
    settings.put("database.user", catalog.role());
    settings.put("plugin.name", "pgoutput");
    settings.put("slot.name", name.substring(0, Math.min(name.length(), 55)) + "_connect");
    settings.put("publication.name", catalog.publication().name());
    settings.put("publication.autocreate.mode", "disabled");
    settings.put("time.precision.mode", "isostring");
    // It renews the freshness mark, and lets the slot move while only other tables are written.
    settings.put("heartbeat.interval.ms", "1000");
    settings.put("heartbeat.action.query", "SELECT pg_logical_emit_message(true, 'unstale', '')");
    return settings;
  }
}
