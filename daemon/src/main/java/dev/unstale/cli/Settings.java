package dev.unstale.cli;

import dev.unstale.cache.CacheAddress;
import dev.unstale.mapping.Mappings;
import dev.unstale.mapping.Problem;
import dev.unstale.pipeline.Limits;
import dev.unstale.plan.Refusal;
import dev.unstale.source.Database;
import dev.unstale.source.jdbc.DatabaseUrl;
import dev.unstale.source.kafka.KafkaDatabase;
import dev.unstale.source.mysql.MySqlDatabase;
import dev.unstale.source.postgres.PostgresDatabase;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings as the types that use them. A verb asks for all that it needs and then calls {@link
 * #check}, so that one run reports every mistake. Until then a bad setting reads as absent.
 */
final class Settings {
  private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,63}");
  private static final Pattern HTTP = Pattern.compile("([^/]+):(\\d{1,5})");
  private static final Pattern BOOLEAN = Pattern.compile("(?i)(true|1)|false|0");
  private static final Pattern TOKEN = Pattern.compile("\\p{Graph}{16,}");
  private static final Pattern LOG_FORMAT = Pattern.compile("(?i)(json)|text");
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}) ?([MGT])i?B");

  private final SettingValues values;
  private final Set<Problem> problems = new LinkedHashSet<>();

  /** Turns a setting's text into its value. */
  private interface Parser<T> {
    /** Throws IllegalArgumentException with a message for the user. */
    T parse(String text);
  }

  Settings(SettingValues values) {
    this.values = values;
    problems.addAll(values.problems());
  }

  /** Refuses if anything asked for so far was wrong. */
  void check() {
    Refusal.of(List.copyOf(problems));
  }

  /** The problems so far, for a verb that goes on to find more. */
  List<Problem> problems() {
    return List.copyOf(problems);
  }

  boolean has(Setting setting) {
    return !values.of(setting).isEmpty();
  }

  String name() {
    return or(
        Setting.NAME,
        text ->
            matched(NAME, text, "expected up to 63 lower-case letters, digits and underscores")
                .group(),
        "unstale");
  }

  MappingFiles mappingFiles() {
    return new MappingFiles(or(Setting.MAPPINGS, Path::of, Path.of("mappings.yaml")));
  }

  /** The rules that are well formed. The others' problems count among the settings'. */
  Mappings mappings(MappingFiles files) {
    return files.load(problems::add);
  }

  Mappings mappings() {
    return mappings(mappingFiles());
  }

  Optional<Database> database() {
    boolean kafka =
        values.of(Setting.DATABASE).stream().anyMatch(url -> url.text().startsWith("kafka://"));
    if (kafka) {
      return kafka();
    }
    Stream.of(Setting.CATALOG, Setting.KAFKA_CONFIG)
        .flatMap(setting -> values.of(setting).stream())
        .forEach(
            value ->
                problems.add(
                    new Problem(
                        value.place(),
                        value.origin() + ": it goes with a kafka:// database only; remove it")));
    return required(Setting.DATABASE, text -> database(url(text), ", mariadb:// or kafka://"));
  }

  private Optional<Database> kafka() {
    Map<String, String> client =
        or(
            Setting.KAFKA_CONFIG,
            path -> KafkaDatabase.readClientProperties(TextFiles.read(Path.of(path))),
            Map.of());
    if (!has(Setting.CATALOG)) {
      problems.add(
          new Problem(
              null,
              "--catalog is missing; Debezium's records do not say which old values are true, so give the URL of the database that the connector reads"));
    }
    return optional(Setting.CATALOG, text -> database(url(text)))
        .flatMap(
            catalog ->
                optional(
                    Setting.DATABASE,
                    url ->
                        new KafkaDatabase(DatabaseUrl.parse(url, null), catalog, client, name())));
  }

  List<Database> replicas() {
    return values.of(Setting.REPLICA).stream()
        .flatMap(
            value ->
                parse(value, text -> url(text).byHost().stream().map(this::database).toList())
                    .stream())
        .flatMap(List::stream)
        .toList();
  }

  private Database database(DatabaseUrl url) {
    return database(url, " or mariadb://");
  }

  private DatabaseUrl url(String text) {
    return DatabaseUrl.parse(text, password(Setting.DATABASE_PASSWORD_FILE));
  }

  private Database database(DatabaseUrl url, String lastSchemes) {
    String name = name();
    return switch (url.scheme()) {
      case "postgresql", "postgres" -> new PostgresDatabase(url, name);
      case "mysql", "mariadb" -> new MySqlDatabase(url, name);
      default ->
          throw new IllegalArgumentException(
              "the URL must start with postgresql://, mysql://" + lastSchemes);
    };
  }

  Optional<CacheAddress> cache() {
    if (has(Setting.CACHE_CERT) != has(Setting.CACHE_KEY)) {
      problems.add(new Problem(null, "--cache-cert and --cache-key go together; give both"));
    }
    CacheAddress.Tls tls =
        new CacheAddress.Tls(
            file(Setting.CACHE_CA), file(Setting.CACHE_CERT), file(Setting.CACHE_KEY));
    return required(
        Setting.CACHE, url -> CacheAddress.parse(url, password(Setting.CACHE_PASSWORD_FILE), tls));
  }

  InetSocketAddress http() {
    return or(
        Setting.HTTP,
        text -> {
          Matcher parts =
              matched(
                  HTTP,
                  text,
                  "expected HOST:PORT, such as 127.0.0.1:9464, or 0.0.0.0:9464 for every interface");
          return new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
        },
        new InetSocketAddress(0));
  }

  Optional<String> httpToken() {
    return optional(
        Setting.HTTP_TOKEN_FILE,
        path ->
            matched(
                    TOKEN,
                    firstLine(path).strip(),
                    "expected a first line of 16 or more letters, digits and signs; `openssl rand -hex 16` makes one")
                .group());
  }

  boolean logsJson() {
    return or(
        Setting.LOG_FORMAT,
        text -> matched(LOG_FORMAT, text, "expected text or json").group(1) != null,
        false);
  }

  boolean assumeFresh() {
    return or(
        Setting.ASSUME_FRESH,
        text -> matched(BOOLEAN, text, "expected true or false").group(1) != null,
        false);
  }

  Limits limits() {
    Parser<Integer> rate =
        text ->
            Integer.valueOf(
                matched(Pattern.compile("[1-9]\\d{0,8}"), text, "expected a whole number from 1 up")
                    .group());
    Parser<Long> size =
        text -> {
          Matcher parts = matched(SIZE, text, "expected a size such as 512MB or 4GB");
          return Long.parseLong(parts.group(1))
              << (20 + 10 * "MGT".indexOf(parts.group(2).toUpperCase(Locale.ROOT)));
        };
    return new Limits(
        or(Setting.SWEEP_RATE, rate, 1),
        or(Setting.LOOKUP_RATE, rate, 1),
        or(Setting.MAX_RETAINED_LOG, size, 0L));
  }

  private @Nullable String password(Setting setting) {
    return optional(setting, Settings::firstLine).orElse(null);
  }

  private static String firstLine(String path) {
    return TextFiles.read(Path.of(path)).lines().findFirst().orElse("");
  }

  private @Nullable Path file(Setting setting) {
    return optional(
            setting,
            path -> {
              if (!TextFiles.read(Path.of(path)).contains("-----BEGIN")) {
                throw new IllegalArgumentException(path + " is not in PEM form");
              }
              return Path.of(path);
            })
        .orElse(null);
  }

  private static Matcher matched(Pattern pattern, String text, String otherwise) {
    Matcher matcher = pattern.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(otherwise);
    }
    return matcher;
  }

  private <T> Optional<T> required(Setting setting, Parser<T> parser) {
    if (!has(setting)) {
      problems.add(
          new Problem(null, setting.flag() + " is missing; give it, or set " + setting.variable()));
    }
    return optional(setting, parser);
  }

  private <T> T or(Setting setting, Parser<T> parser, T otherwise) {
    return optional(setting, parser).orElse(otherwise);
  }

  private <T> Optional<T> optional(Setting setting, Parser<T> parser) {
    return values.of(setting).stream().findFirst().flatMap(value -> parse(value, parser));
  }

  private <T> Optional<T> parse(SettingValues.Value value, Parser<T> parser) {
    try {
      return Optional.of(parser.parse(value.text()));
    } catch (IllegalArgumentException e) {
      problems.add(new Problem(value.place(), value.origin() + ": " + e.getMessage()));
      return Optional.empty();
    }
  }
}
