package dev.unstale.source.mysql;

import dev.unstale.source.SourceException;
import dev.unstale.source.debezium.BinlogReader;
import dev.unstale.source.debezium.MessageHandler;
import dev.unstale.source.jdbc.DatabaseUrl;
import dev.unstale.source.jdbc.Sql;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;

/** One host of a database. */
final class Server {
  /** How long a server may stay silent before its connection counts as dead. */
  static final Duration SILENCE = Duration.ofSeconds(5);

  private final DatabaseUrl url;
  private final DatabaseUrl.Host host;
  private final TlsMode tls;
  private volatile boolean encrypted;

  Server(DatabaseUrl url, DatabaseUrl.Host host, TlsMode tls) {
    this.url = url;
    this.host = host;
    this.tls = tls;
    this.encrypted = tls.isOn();
  }

  DatabaseUrl.Host host() {
    return host;
  }

  String database() {
    return url.database();
  }

  /** A session in UTC that waits a second at most for a table's lock. */
  Sql connect() {
    Properties driver = url.credentials();
    driver.putAll(
        Map.of(
            "database", url.database(),
            "connectTimeout", "3000",
            "socketTimeout", Long.toString(SILENCE.toMillis()),
            "allowLocalInfile", "false",
            "allowPublicKeyRetrieval", "true",
            "yearIsDateType", "false",
            "sessionVariables", "time_zone='+00:00',lock_wait_timeout=1,autocommit=1"));
    if (encrypted) {
      tls.configure(driver);
    }
    try {
      return Sql.connect(new org.mariadb.jdbc.Driver(), "jdbc:mariadb://" + this + "/", driver);
    } catch (SourceException e) {
      // The driver has no mode that uses TLS only where the server offers it.
      if (encrypted
          && tls.isOptional()
          && String.valueOf(e.getMessage()).contains("ssl not enabled")) {
        encrypted = false;
        return connect();
      }
      throw e;
    }
  }

  BinlogReader read(BinlogPosition from, MessageHandler handler) {
    return new BinlogReader(
        new BinlogReader.Options(
            host.name(),
            host.portOr(MySqlDatabase.PORT),
            url.credentials(),
            encrypted ? tls.forBinlog(host.name()) : null,
            SILENCE,
            from.file(),
            from.offset()),
        handler);
  }

  static String quote(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  @Override
  public String toString() {
    return host.name() + ":" + host.portOr(MySqlDatabase.PORT);
  }
}
