package dev.unstale.testkit;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.UUID;

/**
 * A throwaway Kafka broker that is its own controller. Besides its plain listener it has one that
 * takes SASL over TLS.
 */
public final class Kafka implements AutoCloseable {
  private static final String USER = "unstale";
  private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule";

  /** What the secure listener takes for a password. */
  public static final String PASSWORD = "kafka-s3cret";

  private final Scratch folder = Scratch.create("kafka");
  private final Certificates certificates = Certificates.create();
  private final int port = Ports.free();
  private final int securePort = Ports.free();
  private final KafkaJars.Tuning tuning;
  private final Path settings;
  private final Child broker;

  private Kafka(KafkaJars.Tuning tuning) {
    this.tuning = tuning;
    Path keys =
        folder.write("keys.pem", certificates.serverKey() + certificates.serverCertificate());
    this.settings =
        folder.write(
            "server.properties",
            """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://127.0.0.1:%d,SASL_SSL://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d
            controller.quorum.voters=1@127.0.0.1:%3$d
            controller.listener.names=CONTROLLER
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
            log.dirs=data
            log.index.size.max.bytes=1048576
            log.cleaner.dedupe.buffer.size=2097152
            log.cleaner.backoff.ms=500
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            broker.session.timeout.ms=60000
            ssl.keystore.type=PEM
            ssl.keystore.location=%s
            sasl.enabled.mechanisms=PLAIN
            listener.name.sasl_ssl.plain.sasl.jaas.config=%s required user_%s="%s";
            """
                .formatted(port, securePort, Ports.free(), keys, LOGIN, USER, PASSWORD));
    String cluster = "c" + UUID.randomUUID().toString().replace("-", "").substring(0, 20) + "A";
    KafkaJars.start(
            folder,
            KafkaJars.Tuning.QUICK_START,
            "kafka.tools.StorageTool",
            "format",
            "--cluster-id=" + cluster,
            "--config=" + settings)
        .complete("formatting the broker's storage");
    this.broker = launch();
  }

  public static Kafka start() {
    return new Kafka(KafkaJars.Tuning.QUICK_START);
  }

  /** Takes longer to start, and so does its Connect worker, but both then run faster. */
  public static Kafka startForLoad() {
    return new Kafka(KafkaJars.Tuning.THROUGHPUT);
  }

  private Child launch() {
    Child child = KafkaJars.start(folder, tuning, "kafka.Kafka", settings.toString());
    child.awaitServing(
        "Kafka",
        () -> {
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
          }
        });
    return child;
  }

  /** The host and port of the plain listener. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  public String url(String topicPrefix) {
    return "kafka://" + address() + "/" + topicPrefix;
  }

  public String secureUrl(String topicPrefix) {
    return "kafka://127.0.0.1:" + securePort + "/" + topicPrefix;
  }

  /** A client's properties file for the secure listener. */
  public String secureClient(String password) {
    return """
        security.protocol=SASL_SSL
        sasl.mechanism=PLAIN
        sasl.jaas.config=%s required username="%s" password="%s";
        ssl.truststore.type=PEM
        ssl.truststore.location=%s
        """
        .formatted(LOGIN, USER, password, certificates.authority());
  }

  /** Changes the last byte of a topic's first partition on disk, so that its checksum fails. */
  public void damage(String topic) {
    Path segment = folder.path().resolve("data/" + topic + "-0/00000000000000000000.log");
    Attempt.run(
        () -> {
          try (java.io.RandomAccessFile file =
              new java.io.RandomAccessFile(segment.toFile(), "rw")) {
            file.seek(file.length() - 1);
            file.write(1);
          }
        });
  }

  /** Starts a Connect worker on this broker. */
  public KafkaConnect connectWorker() {
    return new KafkaConnect(address(), tuning);
  }

  @Override
  public void close() {
    broker.close();
    certificates.close();
    folder.close();
  }
}
