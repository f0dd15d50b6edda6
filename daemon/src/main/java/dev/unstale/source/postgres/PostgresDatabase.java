package dev.unstale.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.jdbc.DatabaseUrl;
import java.net.URLEncoder;
import java.util.Properties;
import java.util.stream.Stream;
import org.postgresql.PGProperty;

/** A PostgreSQL database, on whichever of its hosts is the primary. */
public final class PostgresDatabase implements Database {
  private static final int PORT = 5432;

  private final DatabaseUrl url;
  private final String name;

  /**
   * The URL's parameters are pgjdbc's.
   *
   * @param name names the slot and the publication
   * @throws IllegalArgumentException with a message for the user
   */
  public PostgresDatabase(DatabaseUrl url, String name) {
    url.allowOnly(Stream.of(PGProperty.values()).map(PGProperty::getName).toList());
    this.url = url;
    this.name = name;
  }

  @Override
  public DatabaseConnection connect() {
    return url.connectToAny(host -> PostgresConnection.open(server(host), name, toString()));
  }

  Server firstServer() {
    return server(url.hosts().get(0));
  }

  private Server server(DatabaseUrl.Host host) {
    Properties driver = url.credentials();
    driver.putAll(url.parameters());
    String database = url.database().isEmpty() ? url.user() : url.database();
    return new Server(host.name(), host.portOr(PORT), URLEncoder.encode(database, UTF_8), driver);
  }

  @Override
  public String toString() {
    return url.address(PORT);
  }
}
