package dev.unstale.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Lookup;
import dev.unstale.mapping.Table;
import dev.unstale.source.Capture;
import dev.unstale.source.CapturedColumn;
import dev.unstale.source.CapturedTable;
import dev.unstale.source.Catalog;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.Requirement;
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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalog as a reader of Debezium's records needs it. */
final class PostgresCapture implements Capture, Catalog {
  private static final String IDENTITY = "identity ";
  private static final String SLOT = "slot ";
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
  public Catalog catalog() {
    return this;
  }

  @Override
  public Optional<CapturedTable> table(String schema, String table) {
    return Optional.ofNullable(oids.get(List.of(schema, table)))
        .map(oid -> captured.getOrDefault(oid, CapturedTable.unmapped(oid.toString())));
  }

  @Override
  public Optional<Table> table(String table) {
    return catalog.table(table);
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

  @Override
  public String whyMissing(String table) {
    return catalog.whyMissing(table);
  }

  @Override
  public List<Table> tablesOf(LoggedTable logged) {
    Table parent = partitioned.get(Long.valueOf(logged.id()));
    return parent == null ? catalog.tablesOf(logged) : List.of(parent);
  }

  @Override
  public boolean knows(LoggedTable logged) {
    return existing.contains(Long.valueOf(logged.id()));
  }

  @Override
  public boolean hasParts(Table table) {
    return catalog.hasParts(table);
  }

  /** A record says neither which identity it was logged under nor what came before its slot. */
  @Override
  public Map<String, String> facts(Table table, Map<String, String> earlier) {
    Map<String, String> facts = new TreeMap<>(catalog.facts(table, earlier));
    facts.putAll(identities(table));
    slots.forEach(slot -> facts.put(SLOT + slot, ""));
    return facts;
  }

  private Map<String, String> identities(Table table) {
    return requireNonNull(catalog.mapped().get(table)).parts().stream()
        .collect(
            Collectors.toMap(
                part -> IDENTITY + part.oid(),
                part -> part.identity() + " " + new TreeSet<>(part.identityColumns())));
  }

  @Override
  public Optional<String> changeSince(Table table, Map<String, String> earlier) {
    if (identities(table).entrySet().stream()
        .anyMatch(
            now -> !earlier.getOrDefault(now.getKey(), now.getValue()).equals(now.getValue()))) {
      return Optional.of("its table's replica identity changed");
    }
    return slots.stream().allMatch(slot -> earlier.containsKey(SLOT + slot))
        ? catalog.changeSince(table, earlier)
        : Optional.of("the database has a new replication slot, which may be the connector's");
  }

  @Override
  public List<Column> describe(Lookup lookup) throws InvalidLookup {
    return catalog.describe(lookup);
  }

  @Override
  public String quote(String identifier) {
    return catalog.quote(identifier);
  }

  @Override
  public List<Requirement> requirements() {
    return catalog.requirementsOfConnector(catalog.publication().name().equals(name));
  }

  @Override
  public List<Requirement> requirements(Table table, Set<String> columns, Set<String> oldColumns) {
    long oid = requireNonNull(catalog.mapped().get(table)).relation().oid();
    return Stream.concat(
            catalog.requirements(table, columns, oldColumns).stream(),
            requireNonNull(captured.get(oid)).lacks(table, columns))
        .toList();
  }

  @Override
  public List<Requirement> requirements(Lookup lookup) {
    return catalog.requirements(lookup);
  }

  @Override
  public boolean isOutdated() {
    return catalog.isOutdated() || !readSlots().equals(slots);
  }
}
