package dev.unstale.source.kafka;

import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.jdbc.DatabaseUrl;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A database whose changes come from Kafka. One thread uses it and its connections, one connection
 * after another. The daemon's membership of the group passes from one to the next in a rebalance.
 */
public final class KafkaDatabase implements Database {
  private static final int PORT = 9092;
  private static final String PUBLICATION = "publication";

  private final DatabaseUrl url;
  private final Database catalog;
  private final ClientSettings settings;
  private @Nullable Brokers brokers;

  /**
   * The URL's path is the topic prefix, and its one parameter names the connector's publication.
   *
   * @param client Kafka's own properties, as {@link #readClientProperties} returns them
   * @throws IllegalArgumentException with a message for the user
   */
  public KafkaDatabase(DatabaseUrl url, Database catalog, Map<String, String> client, String name) {
    if (!url.database().matches("[\\w.-]{1,200}")) {
      throw new IllegalArgumentException(
          "the URL must end in the connector's topic.prefix, as in kafka://host:9092/shop");
    }
    if (url.password() != null) {
      throw new IllegalArgumentException("put the user and the password in --kafka-config");
    }
    url.allowOnly(List.of(PUBLICATION));
    this.url = url;
    this.catalog = catalog;
    this.settings =
        new ClientSettings(
            url.hosts().stream()
                .map(host -> host.name() + ":" + host.portOr(PORT))
                .collect(Collectors.joining(",")),
            name + "." + url.database(),
            client);
  }

  /**
   * Reads the text of a properties file.
   *
   * @throws IllegalArgumentException with a message for the user, which quotes no value
   */
  public static Map<String, String> readClientProperties(String text) {
    return ClientSettings.read(text);
  }

  @Override
  public DatabaseConnection connect() {
    Brokers reached = brokers == null ? new Brokers(settings, url.database()) : brokers;
    brokers = null;
    try {
      String cluster = reached.clusterId();
      return new KafkaConnection(
          catalog.connect(),
          url.parameters().get(PUBLICATION),
          reached,
          cluster + "/" + url.database(),
          toString(),
          () -> brokers = reached);
    } catch (RuntimeException e) {
      reached.close();
      throw e;
    }
  }

  @Override
  public boolean canAwait() {
    return false;
  }

  @Override
  public String toString() {
    return "kafka://" + url.address(PORT);
  }
}
