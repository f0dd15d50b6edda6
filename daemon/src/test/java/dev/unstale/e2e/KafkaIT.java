package dev.unstale.e2e;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;

/**
 * The Kafka path. It is one class so that one JVM runs it, on one broker and one Connect worker.
 */
class KafkaIT {
  @AfterAll
  static void stopServers() {
    KafkaRig.stopServers();
  }

  @Nested
  class Values extends KafkaValuesCases {}

  @Nested
  class Connector extends KafkaConnectorCases {}

  @Nested
  class Group extends KafkaGroupCases {}

  @Nested
  class Gaps extends KafkaGapsCases {}
}
