package dev.unstale.testkit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs Kafka's and Debezium's own classes, from the Maven artifacts in testkit/kafka/pom.xml. */
final class KafkaJars {
  private static final String LOGGING =
      """
      <configuration>
        <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
          <encoder><pattern>%d %level %logger{0} %msg%n</pattern></encoder>
        </appender>
        <root level="WARN"><appender-ref ref="out"/></root>
      </configuration>
      """;
  private static @Nullable String classPath;

  private KafkaJars() {}

  /** Whether the servers are tuned to run fast. A test would rather have them start fast. */
  enum Tuning {
    QUICK_START("-XX:TieredStopAtLevel=1"),
    THROUGHPUT("-Xmn256m");

    private final String option;

    Tuning(String option) {
      this.option = option;
    }
  }

  static Child start(Scratch folder, Tuning tuning, String mainClass, String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            tuning.option,
            "-Xmx1g",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Dlogback.configurationFile=" + folder.write("logback.xml", LOGGING),
            "-cp",
            classPath(),
            mainClass);
    command.command().addAll(List.of(arguments));
    return Child.start(command.directory(folder.path().toFile()), folder.path().resolve("log"));
  }

  private static synchronized String classPath() {
    if (classPath == null) {
      try (Scratch folder = Scratch.create("maven");
          Child maven =
              Child.start(
                  new ProcessBuilder(
                      "mvn",
                      "-B",
                      "-q",
                      "-f",
                      Checkout.resolve("testkit/kafka/pom.xml").toString(),
                      "dependency:build-classpath",
                      "-DincludeScope=runtime",
                      "-Dmdep.outputFile=" + folder.path().resolve("jars")),
                  folder.path().resolve("log"))) {
        if (maven.awaitExit(Duration.ofMinutes(10)) != 0) {
          throw new IllegalStateException("Maven could not get Kafka's jars:\n" + maven.log());
        }
        classPath = Child.read(folder.path().resolve("jars")).strip();
      }
    }
    return classPath;
  }
}
