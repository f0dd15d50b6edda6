package dev.unstale.source.postgres;

import dev.unstale.source.jdbc.Sql;
import java.time.Duration;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One host of a database.
 *
 * @param database percent-encoded, as a JDBC URL takes it
 * @param given the user's properties for the driver
 */
record Server(String host, int port, String database, Properties given) {
  /** How long a server may stay silent before its connection counts as dead. */
  static final Duration SILENCE = Duration.ofSeconds(5);

  /** The driver's properties, with session settings in the form {@code name=value}. */
  Properties properties(String... settings) {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "unstale");
    properties.setProperty("connectTimeout", "3");
    properties.setProperty("socketTimeout", Long.toString(SILENCE.toSeconds()));
    properties.putAll(given);
    // Values must arrive as the text that the log carries.
    properties.setProperty("binaryTransfer", "false");
    properties.setProperty(
        "options",
        Stream.concat(
                Stream.of("bytea_output=hex", "intervalstyle=postgres", "idle_session_timeout=0"),
                Stream.of(settings))
            .collect(Collectors.joining(" -c ", given.getProperty("options", "") + " -c ", ""))
            .strip());
    return properties;
  }

  Sql connect(String... settings) {
    return Sql.connect(
        new org.postgresql.Driver(), "jdbc:postgresql://" + this, properties(settings));
  }

  @Override
  public String toString() {
    return host + ":" + port + "/" + database;
  }
}
