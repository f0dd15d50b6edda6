package dev.unstale.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Spelling;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Identity;
import dev.unstale.source.SourceException;
import dev.unstale.source.Witness;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/** A PostgreSQL database, on whichever of its hosts is the primary. */
public final class PostgresDatabase implements Database {
  private static final Pattern URL =
      Pattern.compile(
          "postgres(?:ql)?://(?:([^:@/]*)(?::(.*))?@)?([^/?@]+)(?:/([^?@]*))?(?:\\?(.*))?");
  private static final Pattern HOST =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");

  private final List<Server> servers;
  private final String name;

  private PostgresDatabase(List<Server> servers, String name) {
    this.servers = servers;
    this.name = name;
  }

  /**
   * Reads a libpq URL. Its parameters are pgjdbc's.
   *
   * @param password takes the place of one in the URL
   * @param name names the slot and the publication
   * @throws IllegalArgumentException with a message for the user, which never quotes the URL
   */
  public static PostgresDatabase parse(String url, @Nullable String password, String name) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException("expected a URL such as postgresql://user@host:5432/shop");
    }
    Properties driver = new Properties();
    driver.setProperty(
        "user", decode(Objects.toString(parts.group(1), System.getProperty("user.name"))));
    if (parts.group(2) != null) {
      driver.setProperty("password", decode(parts.group(2)));
    }
    if (parts.group(5) != null) {
      Pattern.compile("&")
          .splitAsStream(parts.group(5))
          .forEach(pair -> addParameter(pair, driver));
    }
    if (password != null) {
      driver.setProperty("password", password);
    }
    String path = Objects.toString(parts.group(4), "");
    String database = path.isEmpty() ? driver.getProperty("user") : decode(path);
    List<Server> servers = new ArrayList<>();
    for (String each : parts.group(3).split(",", -1)) {
      Matcher host = HOST.matcher(each);
      int port = !host.matches() ? 0 : Integer.parseInt(Objects.toString(host.group(2), "5432"));
      if (port < 1 || port > 65_535) {
        throw new IllegalArgumentException("the URL's host or port is malformed");
      }
      servers.add(new Server(host.group(1), port, URLEncoder.encode(database, UTF_8), driver));
    }
    return new PostgresDatabase(servers, name);
  }

  private static void addParameter(String pair, Properties driver) {
    String[] sides = pair.split("=", 2);
    if (sides.length < 2) {
      throw new IllegalArgumentException("each parameter of the URL must read name=value");
    }
    if (PGProperty.forName(sides[0]) == null) {
      List<String> known = Stream.of(PGProperty.values()).map(PGProperty::getName).toList();
      throw new IllegalArgumentException(
          "the URL has the unknown parameter \""
              + sides[0]
              + "\""
              + Spelling.suggest(sides[0], known));
    }
    driver.setProperty(sides[0], decode(sides[1]));
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the URL has a stray %; write it as %25");
    }
  }

  @Override
  public DatabaseConnection connect() {
    SourceException last = null;
    for (Server server : servers) {
      try {
        return PostgresConnection.open(server, name, toString());
      } catch (SourceException e) {
        last = e;
      }
    }
    throw requireNonNull(last);
  }

  @Override
  public Witness connectAsReplica(Identity primary) {
    return PostgresWitness.ofReplica(servers.get(0), primary);
  }

  @Override
  public String toString() {
    return servers.stream()
        .map(server -> server.host() + ":" + server.port())
        .collect(Collectors.joining(",", "", "/" + servers.get(0).database()));
  }
}
