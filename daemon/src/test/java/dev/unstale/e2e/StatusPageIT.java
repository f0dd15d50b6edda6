package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The status page in a real browser. It leaves pictures in target/screenshots. */
class StatusPageIT {
  private static final String MAPPINGS =
      """
      repeat_after: 100ms
      tables:
        products:
          - { name: "<img src=x> products", unlink: "product:${id}" }
      """
          + IntStream.range(0, 11)
              .mapToObj("    - { name: list-%1$d, incr: \"list%1$d:${category}\" }\n"::formatted)
              .collect(Collectors.joining());

  /** Whether a chart has pixels in the colour of its first line. */
  private static final String DRAWN =
      """
      [...document.querySelectorAll('canvas')].filter((canvas) => {
        const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
        return pixels.some((red, i) => i % 4 === 0 && pixels[i + 3] > 200 && (pixels[i + 1] > red + 100 || pixels[i + 2] > pixels[i + 1] + 100));
      }).length""";

  @AutoClose private final Rig rig = new Rig();
  @AutoClose private final Browser browser = new Browser();

  @Test
  void itShowsASweepTrafficAndAnOutage() throws IOException {
    IntStream.range(0, 10)
        .forEach(
            part ->
                rig.redis()
                    .mset(
                        IntStream.range(0, 1000)
                            .boxed()
                            .collect(Collectors.toMap(n -> "other:" + part + ":" + n, n -> "x"))));
    rig.sql(Rig.PRODUCTS);
    Daemon daemon = rig.daemon(MAPPINGS).setup().launch("--sweep-rate", "100");
    Rig.awaitStatus(daemon, 503, "a sweep is running");
    browser.become(1200, 900, "light");
    browser.open("http://" + daemon.address() + "/");
    browser.awaitText(
        "#state", "The cache may be stale[\\s\\S]*Sweeping for 12 of 12 rules: [1-9]");
    browser.photograph(Path.of("target/screenshots/sweep.png"));
    assertThat(browser.errors()).isEmpty();

    rig.stop(daemon);
    browser.awaitText("#headline", "The daemon does not answer");

    daemon.start();
    browser.awaitText("#headline", "The cache is fresh");
    assertThat(browser.errors()).allMatch(error -> error.contains("net::ERR_"));
    Wait.until(
        Rig.PATIENCE,
        () -> {
          rig.fill("product:7");
          rig.sql("UPDATE products SET version = version + 1");
          return browser.evaluate(DRAWN).equals(2L);
        },
        () -> "the charts are empty");
    browser.awaitText("#p99", "\\d m?s");
    browser.awaitText("#rules", "<img src=x> products\\s+products\\s+exact\\s+[1-9]\\d*\\s+[1-9]");
    assertThat(browser.text("body")).doesNotContain("product:");

    Object lightBackground = background();
    browser.photograph(Path.of("target/screenshots/light.png"));
    browser.become(360, 1500, "dark");
    Wait.until(
        () -> browser.evaluate("document.documentElement.scrollWidth").equals(360L),
        "the page is wider than a phone");
    assertThat(background()).isNotEqualTo(lightBackground);
    browser.type("#filter", "list-3");
    browser.awaitText("#rules", "^list-3[^\\n]*\\n?$");
    browser.photograph(Path.of("target/screenshots/phone.png"));
    assertThat(browser.errors()).isEmpty();

    rig.cache.kill();
    browser.awaitText("#state", "The cache may be stale\\s+The cache is unreachable");
  }

  private Object background() {
    return browser.evaluate("getComputedStyle(document.body).backgroundColor");
  }
}
