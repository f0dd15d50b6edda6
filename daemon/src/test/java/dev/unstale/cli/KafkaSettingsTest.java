package dev.unstale.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaSettingsTest {
  private static final String CATALOG = "--catalog=postgresql://me@127.0.0.1:1/shop";

  @TempDir Path folder;

  private String refusal(String... arguments) {
    StringWriter err = new StringWriter();
    String[] line =
        Stream.concat(Stream.of("teardown"), Stream.of(arguments)).toArray(String[]::new);
    assertThat(
            new Main(Map.of())
                .run(new PrintWriter(new StringWriter()), new PrintWriter(err, true), line))
        .isEqualTo(78);
    return err.toString().strip();
  }

  private String refusalOfClient(String properties) throws IOException {
    Path file = Files.writeString(folder.resolve("client"), properties);
    return refusal("--database=kafka://127.0.0.1:1/shop", CATALOG, "--kafka-config=" + file);
  }

  @Test
  void aUrlNeedsItsPrefixAndACatalogAndHoldsNoPassword() {
    assertThat(refusal("--database=kafka://127.0.0.1:1", CATALOG))
        .isEqualTo(
            "--database: the URL must end in the connector's topic.prefix, as in kafka://host:9092/shop");
    assertThat(refusal("--database=kafka://me:hunter2@127.0.0.1:1/shop", CATALOG))
        .isEqualTo("--database: put the user and the password in --kafka-config");
    assertThat(refusal("--database=kafka://127.0.0.1:1/shop"))
        .isEqualTo(
            "--catalog is missing; Debezium's records do not say which old values are true, so give the URL of the database that the connector reads");
    assertThat(refusal("--database=postgresql://me@127.0.0.1:1/shop", CATALOG))
        .isEqualTo("--catalog: it goes with a kafka:// database only; remove it");
  }

  @Test
  void clientPropertiesCannotUndoAGuaranteeAndAreNeverQuoted() throws IOException {
    assertThat(refusalOfClient("enable.auto.commit=true"))
        .isEqualTo("--kafka-config: enable.auto.commit is for the daemon to set; remove it");
    assertThat(refusalOfClient("securty.protocol=SSL"))
        .isEqualTo(
            "--kafka-config: Kafka has no property \"securty.protocol\"; did you mean \"security.protocol\"?");
    assertThat(
            refusalOfClient(
                "security.protocol=SASL_PLAINTEXT\nsasl.jaas.config=a.B required hunter2;"))
        .isEqualTo(
            "Kafka's client rejects --kafka-config: check sasl.jaas.config and the ssl.* files");
  }
}
