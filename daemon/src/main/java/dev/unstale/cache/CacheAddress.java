package dev.unstale.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the cache is and how to sign in. Its text form holds no password. */
public final class CacheAddress {
  static final Duration TIMEOUT = Duration.ofSeconds(5);

  /**
   * Short, because the database hangs up while the main thread waits for one sentinel after
   * another.
   */
  static final Duration SENTINEL_TIMEOUT = Duration.ofSeconds(1);

  private static final String MALFORMED =
      "the URL is malformed; check its host and port, and percent-encode its password";
  private static final Pattern URL =
      Pattern.compile("(?:redis|valkey)(s?)(-sentinel)?://(.*@)?([^/?#@]+)(/\\d*)?([?#].*)?");

  private static final Pattern HOSTS =
      Pattern.compile("(([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?(,|$))+");

  private final List<RedisURI> seeds;
  private final Tls tls;
  private final String text;

  /** PEM files: an authority to trust in place of the JVM's, and a client's certificate and key. */
  public record Tls(@Nullable Path authority, @Nullable Path certificate, @Nullable Path key) {}

  private CacheAddress(List<RedisURI> seeds, Tls tls, String text) {
    this.seeds = seeds;
    this.tls = tls;
    this.text = text;
  }

  /**
   * Reads a URL. Several hosts, between commas, are sentinels or the nodes of a cluster.
   *
   * @param password takes the place of one in the URL
   * @throws IllegalArgumentException with a message for the user, which never quotes the URL
   */
  public static CacheAddress parse(String url, @Nullable String password, Tls tls) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "expected a URL such as redis://host:6379/0, rediss://host, valkey://host or"
              + " redis-sentinel://host:26379/0#master");
    }
    if (!HOSTS.matcher(parts.group(4)).matches()) {
      throw new IllegalArgumentException(MALFORMED);
    }
    boolean sentinel = parts.group(2) != null;
    String scheme = "redis" + parts.group(1) + (sentinel ? "-sentinel://" : "://");
    // Lettuce would take a part of a password that holds one of these for the host.
    String user =
        Objects.toString(parts.group(3), "")
            .replace("#", "%23")
            .replace("?", "%3F")
            .replace("/", "%2F")
            .replaceAll("@(?!$)", "%40");
    String rest = Objects.toString(parts.group(5), "") + Objects.toString(parts.group(6), "");
    List<RedisURI> seeds = new ArrayList<>();
    for (String host : sentinel ? new String[] {parts.group(4)} : parts.group(4).split(",", -1)) {
      // Lettuce misreads a name with an underscore, as Compose gives them, if a port follows.
      String name = sentinel ? "" : host.replaceFirst(":\\d+$", "");
      RedisURI seed =
          seed(
              scheme + user + (sentinel ? host : "host" + host.substring(name.length())) + rest,
              user,
              password,
              sentinel);
      if (!sentinel) {
        seed.setHost(name);
      }
      seeds.add(seed);
    }
    RedisURI first = seeds.get(0);

    if (!first.isSsl() && (tls.authority() != null || tls.certificate() != null)) {
      throw new IllegalArgumentException("certificates are given but TLS is off; use rediss://");
    }
    String place = sentinel ? "sentinel " + first.getSentinelMasterId() : hostAndPort(first);
    return new CacheAddress(seeds, tls, place + "/" + first.getDatabase());
  }

  private static RedisURI seed(
      String url, String user, @Nullable String password, boolean sentinel) {
    RedisURI uri;
    try {
      uri = RedisURI.create(url);
    } catch (IllegalArgumentException e) {
      // Lettuce's own message quotes the URL, password and all.
      throw new IllegalArgumentException(
          MALFORMED + (sentinel ? "; it must end in #NAME of the master" : ""));
    }
    if (password != null) {
      String name = user.replaceFirst("[:@].*", "");
      uri.setAuthentication(
          name.isEmpty() ? "default" : URLDecoder.decode(name, UTF_8), password.toCharArray());
    }
    uri.setTimeout(TIMEOUT);
    uri.getSentinels().forEach(each -> each.setTimeout(SENTINEL_TIMEOUT));
    return uri;
  }

  private static String hostAndPort(RedisURI uri) {
    return uri.getHost() + ":" + uri.getPort();
  }

  List<RedisURI> seeds() {
    return seeds;
  }

  SslOptions sslOptions() {
    SslOptions.Builder options = SslOptions.builder().jdkSslProvider();
    if (tls.authority() != null) {
      options.trustManager(tls.authority().toFile());
    }
    if (tls.certificate() != null && tls.key() != null) {
      options.keyManager(tls.certificate().toFile(), tls.key().toFile(), null);
    }
    return options.build();
  }

  /** Names the cache in messages, and in the record that binds a daemon's name to it. */
  @Override
  public String toString() {
    return text;
  }
}
