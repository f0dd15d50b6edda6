package dev.unstale.cli;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;

/** Every setting, once. Its flag, its variable and its key in a file all follow from its name. */
enum Setting {
  CONFIG(
      "FILE",
      null,
      "A YAML file of settings. Flags come first, then UNSTALE_* variables, then this file."),
  DATABASE(
      "URL",
      null,
      "The database, as in postgresql://user@host:5432/shop, mysql://… or mariadb://…, or its Debezium topics, as in kafka://host:9092/TOPIC_PREFIX."),
  CATALOG("URL", null, "With kafka://, the database that the connector reads."),
  KAFKA_CONFIG(
      "FILE", null, "With kafka://, a file of Kafka's client properties, for SASL and TLS."),
  CACHE(
      "URL",
      null,
      "The cache, as in redis://host:6379/0, rediss://…, valkey://… or redis-sentinel://host:26379/0#master."),
  MAPPINGS("PATH", "mappings.yaml", "A mapping file, or a folder of *.yaml and *.yml."),
  HTTP(
      "HOST:PORT",
      "127.0.0.1:9464",
      "Where the daemon serves its status page, health and metrics."),
  HTTP_TOKEN_FILE("FILE", null, "Holds the token that `why` needs from another host."),
  NAME(
      "NAME",
      "unstale",
      "Names the slot or the consumer group, the publication and the daemon's own keys."),
  REPLICA("URL", null, "A read replica that fills the cache. Repeatable."),
  DATABASE_PASSWORD_FILE("FILE", null, "Holds the password for the database and its replicas."),
  CACHE_PASSWORD_FILE("FILE", null, "Holds the password for the cache."),
  CACHE_CA("FILE", null, "The authority that signed the cache's certificate, in PEM."),
  CACHE_CERT("FILE", null, "A client certificate for the cache, in PEM."),
  CACHE_KEY("FILE", null, "That certificate's key, in PKCS #8 PEM."),
  ASSUME_FRESH("", null, "Skip the sweep of the very first start."),
  LOG_FORMAT("text|json", "text", "How log lines are written."),
  SWEEP_RATE("KEYS", "100000", "How many keys a sweep looks at in a second."),
  LOOKUP_RATE("QUERIES", "2000", "How many lookups may run in a second."),
  MAX_RETAINED_LOG(
      "SIZE", "4GB", "How much log may pile up through an outage before a sweep takes its place.");

  private final String label;
  private final @Nullable String fallback;
  private final String description;

  Setting(String label, @Nullable String fallback, String description) {
    this.label = label;
    this.fallback = fallback;
    this.description = description;
  }

  /** Its name in a file. */
  String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String flag() {
    return "--" + key();
  }

  String variable() {
    return "UNSTALE_" + name();
  }

  @Nullable String fallback() {
    return fallback;
  }

  /** Whether it says how to reach a running daemon. */
  boolean isForAsking() {
    return this == HTTP || this == HTTP_TOKEN_FILE;
  }

  /** Whether it means nothing to the verbs that go to the servers themselves. */
  boolean isForDaemon() {
    return compareTo(ASSUME_FRESH) >= 0 || this == REPLICA || isForAsking();
  }

  boolean isPath() {
    return label.equals("FILE") || label.equals("PATH");
  }

  /** Every verb accepts every setting, but its help lists only those that it uses. */
  OptionSpec option(Verb verb) {
    OptionSpec.Builder option =
        OptionSpec.builder(flag())
            .paramLabel(label)
            .description(
                fallback == null ? description : description + " Default: " + fallback + ".")
            .hidden(!verb.uses(this));
    if (this == REPLICA) {
      return option.type(List.class).auxiliaryTypes(String.class).build();
    }
    return option.type(label.isEmpty() ? boolean.class : String.class).build();
  }
}
