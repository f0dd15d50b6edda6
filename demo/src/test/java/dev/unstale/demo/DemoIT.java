package dev.unstale.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Scratch;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DemoIT {
  private final Scratch temporary = Scratch.create("demo");
  private final Scratch logs = Scratch.create("demo-logs");

  @AfterEach
  void removeFolders() {
    temporary.close();
    logs.close();
  }

  @Test
  void showsAKeyGoingOffersCommandsThatWorkAndLeavesNothingBehind() throws IOException {
    try (Child demo = startDemo()) {
      assertThat(demo.log())
          .containsPattern("product 1 +from the cache +Kettle at 39.00")
          .containsPattern("The key was gone \\d+\\.\\d\\d ms after the commit")
          .containsPattern("product 1 +from the database +Kettle at 35.00")
          .containsPattern("category 1 +from the database +\\[Kettle at 35.00");

      List<String> offered = demo.log().lines().filter(line -> line.matches("  '?/.*")).toList();
      assertThat(paste(offered.get(0))).contains("Teapot");
      assertThat(paste(offered.get(1))).isEqualTo("UPDATE 1");
      await().until(() -> demo.log().contains("product:2:v1 removed"));
      assertThat(paste(offered.get(2))).isEmpty();

      String page = demo.log().replaceFirst("(?s).*(http://\\S+/)\n.*", "$1");
      assertThat(fetch(page)).containsIgnoringCase("<html");
      // Only the traffic changes and reads enough products for so many audits.
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThat(fetch(page + "metrics"))
                      .containsPattern(
                          "unstale_audits_total\\{result=\"fresh\",rule=\"\\S+ \\d\\d"));
      assertThat(demo.log()).doesNotContainPattern(":9\\d{5}");

      // Harder than Ctrl-C, which would reach the servers too.
      List<ProcessHandle> started =
          ProcessHandle.of(demo.pid()).orElseThrow().descendants().toList();
      demo.signal("TERM");
      demo.awaitExit(Duration.ofSeconds(30));

      assertThat(started).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(temporary.path()).isEmptyDirectory();
    }
  }

  private Child startDemo() throws IOException {
    // Under root, PostgreSQL runs as another user, who must be able to pass through.
    Files.setPosixFilePermissions(temporary.path(), PosixFilePermissions.fromString("rwxr-xr-x"));
    var command = new ProcessBuilder(Checkout.resolve("scripts/demo").toString());
    command.environment().put("TMPDIR", temporary.path().toString());
    Child demo = Child.start(command, logs.path().resolve("demo"));
    await()
        .atMost(Duration.ofMinutes(10))
        .until(() -> !demo.isAlive() || demo.log().contains("Ctrl-C"));
    return demo;
  }

  private static String fetch(String url) throws IOException {
    try (var body = URI.create(url).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private String paste(String line) throws IOException {
    Path output = Files.createTempFile(logs.path(), "paste", "");
    Child shell = Child.start(new ProcessBuilder("sh", "-c", line), output);
    shell.complete(line);
    return shell.log().strip();
  }
}
