package dev.unstale.source.kafka;

import dev.unstale.mapping.Row;
import dev.unstale.mapping.Starter;
import dev.unstale.source.Catalog;
import dev.unstale.source.ChangeLog;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Identity;
import dev.unstale.source.LookupConnection;
import dev.unstale.source.SourceException;
import dev.unstale.source.Upstream;
import dev.unstale.source.Witness;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Kafka for the log, and the database behind it for everything else. */
final class KafkaConnection implements DatabaseConnection {
  private final DatabaseConnection database;
  private final Upstream upstream;
  private final Brokers brokers;
  private final String origin;
  private final String address;
  private final Runnable stay;
  private final Tables tables;
  private final KafkaLog log;

  /** {@code stay} keeps the brokers, and the membership with them, for the next connection. */
  KafkaConnection(
      DatabaseConnection database,
      @Nullable String publication,
      Brokers brokers,
      String origin,
      String address,
      Runnable stay) {
    this.database = database;
    this.upstream = database.upstream(publication);
    this.brokers = brokers;
    this.origin = origin;
    this.address = address;
    this.stay = stay;
    this.tables = new Tables(upstream, brokers.prefix());
    this.log = new KafkaLog(brokers, upstream, tables);
  }

  @Override
  public Identity identity() {
    Identity own = database.identity();
    return new Identity(
        origin + " " + own.origin(), own.address() + " through " + address, own.history());
  }

  @Override
  public Catalog catalog(Set<String> wanted, @Nullable String role) {
    return tables.read(wanted, role).catalog(brokers::isFirst);
  }

  @Override
  public Map<String, String> connector() {
    return ConnectorSettings.of(tables.capture(), brokers.prefix(), brokers.servers());
  }

  @Override
  public List<Starter.TableOutline> outline() {
    return database.outline();
  }

  @Override
  public void execute(String statement) {
    database.execute(statement);
  }

  @Override
  public ChangeLog log() {
    return log;
  }

  @Override
  public Witness openWitness() {
    return upstream.openWitness();
  }

  @Override
  public Witness openWitness(Database replica) {
    return upstream.openWitness(replica);
  }

  @Override
  public LookupConnection openLookups() {
    LookupConnection lookups = database.openLookups();
    return new LookupConnection() {
      @Override
      public List<Row> run(Query query, List<@Nullable String> parameters) {
        if (tables.hasOtherShards()) {
          throw new SourceException("its lookup cannot reach the other connectors' databases");
        }
        return lookups.run(query, parameters);
      }

      @Override
      public void close() {
        lookups.close();
      }
    };
  }

  @Override
  public Upstream upstream(@Nullable String publication) {
    return upstream;
  }

  @Override
  public void close() {
    if (log.wasRebalanced()) {
      stay.run();
    } else {
      brokers.close();
    }
    upstream.close();
    database.close();
  }
}
