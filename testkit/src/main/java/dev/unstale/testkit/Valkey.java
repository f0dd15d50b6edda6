package dev.unstale.testkit;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A throwaway cache server. It writes a snapshot only when told to SAVE. */
public final class Valkey implements AutoCloseable {
  private static final Host HOST = Host.valkey();

  private final Scratch folder = Scratch.create("valkey");
  private final int port = Ports.free();
  private final List<String> options;
  private final @Nullable Certificates certificates;
  private final RedisClient client;
  private volatile @Nullable Job job;
  private volatile @Nullable RedisCommands<String, String> redis;
  private volatile @Nullable Valkey primary;

  private Valkey(List<String> options, @Nullable Certificates certificates) {
    this.options = options;
    this.certificates = certificates;
    RedisURI.Builder address = Clients.at(port).withSsl(certificates != null);
    if (options.contains("--requirepass")) {
      address.withPassword(options.get(options.indexOf("--requirepass") + 1).toCharArray());
    }
    client = RedisClient.create(Clients.RESOURCES, address.build());
    if (certificates != null) {
      folder.write("server.crt", certificates.serverCertificate());
      folder.write("server.key", certificates.serverKey());
      var trust = SslOptions.builder().trustManager(certificates.authority().toFile()).build();
      client.setOptions(ClientOptions.builder().sslOptions(trust).build());
    }
  }

  /** Starts a server with options such as "--maxmemory", "2mb". */
  public static Valkey start(String... options) {
    return new Valkey(List.of(options), null).launch();
  }

  /** Starts a server that speaks only TLS, and asks for no client certificate. */
  public static Valkey startTls(Certificates certificates, String... options) {
    return new Valkey(List.of(options), certificates).launch();
  }

  static Valkey startSentinel(String configuration) {
    var sentinel = new Valkey(List.of("--sentinel"), null);
    sentinel.folder.write("sentinel.conf", configuration);
    return sentinel.launch();
  }

  /** Starts a replica of this server, and waits for its first synchronisation. */
  public Valkey replica() {
    Valkey replica = start();
    replica.follow(this);
    replica.redis().replicaof("127.0.0.1", port);
    replica.awaitSynchronised();
    return replica;
  }

  /** Makes this replica a primary, across restarts too. */
  public void promote() {
    follow(null);
    redis().replicaofNoOne();
  }

  public String url() {
    return (certificates == null ? "redis" : "rediss") + "://127.0.0.1:" + port;
  }

  public int port() {
    return port;
  }

  /** A connection that comes back by itself after a restart. */
  public RedisCommands<String, String> redis() {
    return Objects.requireNonNull(redis);
  }

  public void kill() {
    Job running = job;
    if (running != null) {
      running.close();
    }
  }

  /** Starts the server again on the same port from its last SAVE, after killing it if it is up. */
  public void restart() {
    kill();
    Job started = HOST.start(folder.path(), "valkey-server", arguments());
    job = started;
    started.awaitServing("Valkey", this::answers);
    if (redis == null) {
      redis = client.connect().sync();
    }
  }

  public void pause() {
    Objects.requireNonNull(job).signal("STOP");
  }

  public void resume() {
    Objects.requireNonNull(job).signal("CONT");
  }

  @Override
  public void close() {
    Cleanup.quietly(client::shutdown);
    kill();
    folder.close();
  }

  /** Sets whom this server replicates from its next start on. */
  void follow(@Nullable Valkey primary) {
    this.primary = primary;
  }

  void awaitSynchronised() {
    Wait.until(
        () -> redis().info("replication").contains("master_link_status:up"),
        "the replica did not synchronise");
  }

  RedisClient client() {
    return client;
  }

  private Valkey launch() {
    try {
      restart();
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The server accepts connections while it loads, but answers PING with an error. */
  private boolean answers() {
    try (var connection = client.connect()) {
      return connection.sync().ping().equals("PONG");
    }
  }

  private List<String> arguments() {
    List<String> words = new ArrayList<>();
    if (options.contains("--sentinel")) {
      words.add("sentinel.conf");
    } else {
      words.addAll(List.of("--save", "", "--repl-diskless-sync-delay", "0"));
    }
    words.addAll(List.of("--bind", "127.0.0.1"));
    if (certificates == null) {
      words.addAll(List.of("--port", String.valueOf(port)));
    } else {
      words.addAll(List.of("--port", "0", "--tls-port", String.valueOf(port)));
      words.addAll(List.of("--tls-cert-file", "server.crt", "--tls-key-file", "server.key"));
      words.addAll(List.of("--tls-auth-clients", "no"));
    }
    Valkey followed = primary;
    if (followed != null) {
      words.addAll(List.of("--replicaof", "127.0.0.1", String.valueOf(followed.port)));
    }
    words.addAll(options);
    return words;
  }
}
