package dev.unstale.source.mysql;

import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.jdbc.DatabaseUrl;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A MySQL or MariaDB database, on whichever of its hosts is the primary. */
public final class MySqlDatabase implements Database {
  static final int PORT = 3306;

  private final DatabaseUrl url;
  private final TlsMode tls;
  private final String name;

  /** Set when the server has failed to read on in its binlog, so that the next stream skips it. */
  private final AtomicBoolean unreadable = new AtomicBoolean();

  /**
   * The URL's parameters are {@code sslmode} and {@code sslrootcert}.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public MySqlDatabase(DatabaseUrl url, String name) {
    if (url.database().isEmpty()) {
      throw new IllegalArgumentException(
          "the URL names no database; end it as in mysql://user@host/shop");
    }
    url.allowOnly(List.of(TlsMode.MODE, TlsMode.AUTHORITY));
    this.url = url;
    this.tls = new TlsMode(url.parameters());
    this.name = name;
  }

  @Override
  public DatabaseConnection connect() {
    return url.connectToAny(
        host -> MySqlConnection.open(new Server(url, host, tls), name, toString(), unreadable));
  }

  Server firstServer() {
    return new Server(url, url.hosts().get(0), tls);
  }

  @Override
  public String toString() {
    return url.address(PORT);
  }
}
