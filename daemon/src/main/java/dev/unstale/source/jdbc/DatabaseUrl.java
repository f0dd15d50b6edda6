package dev.unstale.source.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Spelling;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.SourceException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database's URL, taken apart and percent-decoded.
 *
 * @param hosts a primary and the servers that may take its place
 * @param database empty if the URL names none
 */
public record DatabaseUrl(
    String scheme,
    String user,
    @Nullable String password,
    List<Host> hosts,
    String database,
    Map<String, String> parameters) {

  /**
   * A password and a parameter may both hold an @, so the hosts follow the first after which they
   * can.
   */
  private static final Pattern URL =
      Pattern.compile(
          "(\\w+)://(?:([^:@/]*)(?::(.*?))?@)??((?:(?:[\\w.-]++|\\[[^]]*+])(?::\\d++)?,?)++)(?:/([^?@]*))?(?:\\?(.*))?");

  private static final Pattern HOST =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::([1-9]\\d{0,4}))?");

  /** The port is 0 where the URL leaves it out. */
  public record Host(String name, int port) {
    public int portOr(int usual) {
      return port == 0 ? usual : port;
    }
  }

  /**
   * Reads a URL.
   *
   * @param password takes the place of one in the URL
   * @throws IllegalArgumentException with a message for the user, which never quotes the URL
   */
  public static DatabaseUrl parse(String url, @Nullable String password) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException("expected a URL such as postgresql://user@host:5432/shop");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String pair : parts.group(6) == null ? new String[0] : parts.group(6).split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (sides.length < 2) {
        throw new IllegalArgumentException("each parameter of the URL must read name=value");
      }
      parameters.put(sides[0], decode(sides[1]));
    }
    // libpq takes the user and the password as parameters too.
    String user =
        parameters.containsKey("user")
            ? parameters.remove("user")
            : decode(Objects.toString(parts.group(2), System.getProperty("user.name")));
    String written =
        parameters.containsKey("password") || parts.group(3) == null
            ? parameters.remove("password")
            : decode(parts.group(3));
    return new DatabaseUrl(
        parts.group(1),
        requireNonNull(user),
        password == null ? written : password,
        Stream.of(parts.group(4).split(",", -1)).map(DatabaseUrl::host).toList(),
        decode(Objects.toString(parts.group(5), "")),
        parameters);
  }

  private static Host host(String text) {
    Matcher host = HOST.matcher(text);
    if (!host.matches() || Integer.parseInt(Objects.toString(host.group(2), "0")) > 65_535) {
      throw new IllegalArgumentException("the URL's host or port is malformed");
    }
    return new Host(host.group(1), Integer.parseInt(Objects.toString(host.group(2), "0")));
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the URL has a stray %; write it as %25");
    }
  }

  /** Throws IllegalArgumentException for a parameter that is not among these. */
  public void allowOnly(Collection<String> known) {
    for (String name : parameters.keySet()) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(
            "the URL has the unknown parameter \"" + name + "\"" + Spelling.suggest(name, known));
      }
    }
  }

  /** The user and the password, as JDBC drivers take them. */
  public Properties credentials() {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    if (password != null) {
      properties.setProperty("password", password);
    }
    return properties;
  }

  /** A URL for each of its hosts. */
  public List<DatabaseUrl> byHost() {
    return hosts.stream()
        .map(host -> new DatabaseUrl(scheme, user, password, List.of(host), database, parameters))
        .toList();
  }

  /** The first connection that a host grants. */
  public DatabaseConnection connectToAny(Function<Host, DatabaseConnection> connect) {
    SourceException last = null;
    for (Host host : hosts) {
      try {
        return connect.apply(host);
      } catch (SourceException e) {
        last = e;
      }
    }
    throw requireNonNull(last);
  }

  /** Where it is, without the credentials. */
  public String address(int usualPort) {
    return hosts.stream()
        .map(host -> host.name() + ":" + host.portOr(usualPort))
        .collect(Collectors.joining(",", "", "/" + URLEncoder.encode(database, UTF_8)));
  }

  @Override
  public String toString() {
    return address(0);
  }
}
