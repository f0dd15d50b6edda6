package dev.unstale.e2e;

import dev.unstale.testkit.Program;
import dev.unstale.testkit.Programs;
import dev.unstale.testkit.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, which can reach nothing but this host. */
final class Browser implements AutoCloseable {
  private static final List<String> PACKAGES =
      List.of("chromium", "chromium-driver", "fonts-dejavu-core");

  private final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(find("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--hide-scrollbars",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      // Chromium does not start as root otherwise.
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(find("chromedriver")).build(),
            options);
  }

  private static File find(String executable) {
    return Programs.find(new Program(executable, executable, PACKAGES, List.of(), any -> true))
        .toFile();
  }

  void open(String url) {
    driver.get(url);
  }

  void become(int width, int height, String scheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  void type(String selector, String text) {
    driver.findElement(By.cssSelector(selector)).sendKeys(text);
  }

  Object evaluate(String expression) {
    return driver.executeScript("return " + expression);
  }

  String text(String selector) {
    return (String)
        driver.executeScript("return document.querySelector(arguments[0]).innerText", selector);
  }

  void awaitText(String selector, String pattern) {
    Wait.until(
        Rig.PATIENCE,
        () -> Pattern.compile(pattern).matcher(text(selector)).find(),
        () -> text("body"));
  }

  /** The errors that the console has shown since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  void photograph(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
