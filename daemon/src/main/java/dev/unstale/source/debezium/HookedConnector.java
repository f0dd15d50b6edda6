package dev.unstale.source.debezium;

import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import java.sql.SQLException;
import java.util.Map;
import org.apache.kafka.common.config.ConfigValue;

/** Debezium's PostgreSQL connector with the hooks in place. Public for the engine's sake. */
public final class HookedConnector extends PostgresConnector {
  @Override
  public Class<HookedTask> taskClass() {
    return HookedTask.class;
  }

  /** The owner has connected with these settings just before. */
  @Override
  protected void validateConnection(Map<String, ConfigValue> values, Configuration config) {}

  /** Debezium's own check turns down an IPv6 address. */
  @Override
  protected Map<String, ConfigValue> validateAllFields(Configuration config) {
    return config.validate(Field.setOf());
  }

  /** Public for the engine's sake. */
  public static final class HookedTask extends PostgresConnectorTask {
    @Override
    protected Iterable<Field> getAllConfigurationFields() {
      return Field.setOf();
    }

    @Override
    protected ReplicationConnection buildReplicationConnection(
        PostgresConnection jdbc, PostgresSchema schema, PostgresConnectorConfig config)
        throws SQLException {
      return new HookedConnection(
          (PostgresReplicationConnection) super.buildReplicationConnection(jdbc, schema, config),
          PostgresEngine.named(config.getLogicalName()));
    }
  }
}
