package dev.unstale.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Checkout;
import dev.unstale.testkit.Child;
import dev.unstale.testkit.Ports;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import io.lettuce.core.AclSetuserArgs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The tarball and the Debian package, unpacked and never installed. */
class PackagesIT {
  private static final String UNIT = "usr/lib/systemd/system/unstale.service";

  private final Scratch root = Scratch.create("package");

  @AfterEach
  void removeFolder() {
    root.close();
  }

  @Test
  void theTarballRunsAndHoldsOnlyTheJarsThatItLoads() throws IOException {
    Tools.run(
        0,
        Tools.debian("tar", "tar"),
        "-xzf",
        built("unstale-%s.tar.gz", version()),
        "-C",
        root.path());
    Path home = in("unstale-" + version());

    Path recipe = home.resolve("mappings/recipes/django.yaml");
    assertThat(
            Tools.run(
                0, home.resolve("bin/unstale"), "validate", "--offline", "--mappings", recipe))
        .startsWith("ok: ");
    try (var jar = new JarFile(home.resolve("lib/unstale.jar").toFile())) {
      String loaded = "unstale.jar " + jar.getManifest().getMainAttributes().getValue("Class-Path");
      assertThat(home.resolve("lib").toFile().list()).containsExactlyInAnyOrder(loaded.split(" "));
    }
  }

  @Test
  void systemdAcceptsTheUnitAndRatesItsExposureLow() throws IOException {
    unpackDeb();
    Path analyze = Tools.debian("systemd-analyze", "systemd");
    Path unit = root.write("unstale.service", unit());

    // It exits with 0 after a misspelt setting, so its silence counts too.
    assertThat(Tools.run(0, analyze, "verify", unit)).doesNotContain("unstale");
    assertThat(Tools.run(0, analyze, "security", "--offline=true", "--threshold=20", unit))
        .contains("OK");
  }

  @Test
  void anUpgradeKeepsTheSettingsAndTheScriptsParse() {
    Tools.run(0, dpkg(), "--control", deb(), root.path());

    assertThat(in("conffiles")).hasContent("/etc/unstale/config.yaml");
    for (String script : List.of("postinst", "prerm", "postrm")) {
      assertThat(in(script)).isExecutable();
      Tools.run(0, "/bin/sh", "-n", in(script));
    }
  }

  @Test
  void theUnitRefusesToStartWithoutMappings() throws IOException {
    unpackDeb();

    assertThat(Tools.run(78, command("ExecStartPre").toArray()))
        .isEqualTo(
            "the folder %s has no *.yaml or *.yml file; `unstale init` writes a first one%n",
            in("etc/unstale/mappings"));
  }

  @Test
  void theUnitStartsThroughAnOutageAndThenInvalidates() throws IOException {
    unpackDeb();
    try (var database = Postgres.start();
        var cache = Valkey.start()) {
      database.sql("CREATE TABLE products (id int PRIMARY KEY)");
      cache
          .redis()
          .aclSetuser(
              "unstale", new AclSetuserArgs().on().addPassword("s3cret").allKeys().allCommands());
      configure(database.url(), "redis://unstale@127.0.0.1:" + cache.port());
      Tools.run(
          0, in("usr/bin/unstale"), "setup", "--apply", "--config", in("etc/unstale/config.yaml"));
      database.stop();

      Tools.run(0, command("ExecStartPre").toArray());
      try (Child daemon = Child.start(new ProcessBuilder(command("ExecStart")), in("log"))) {
        daemon.awaitServing("the daemon", () -> daemon.log().contains("unreachable"));
        database.restart();
        daemon.awaitServing("the daemon", () -> daemon.log().contains(": ready"));
        cache.redis().mset(Map.of("product:7", "cached", "product:8", "cached"));
        database.sql("INSERT INTO products VALUES (7)");

        Wait.until(() -> cache.redis().exists("product:7") == 0, "the key is still cached");
        assertThat(cache.redis().get("product:8")).isEqualTo("cached");
        daemon.signal("TERM");
        assertThat(daemon.awaitExit(Tools.PATIENCE)).isZero();
      }
    }
  }

  /** Uncomments every setting of the shipped file, as an operator might. */
  private void configure(String database, String cache) throws IOException {
    root.write(
        "etc/unstale/config.yaml",
        Files.readString(in("etc/unstale/config.yaml"))
            .replaceAll("(?m)^#(?=\\w)", "")
            .replaceAll("(?m)^database: .*", "database: " + database)
            .replaceAll("(?m)^cache: .*", "cache: " + cache)
            .replace(":9464", ":" + Ports.free()));
    root.write("etc/unstale/database-password", "unused\n");
    root.write("etc/unstale/cache-password", "s3cret\n");
    root.write(
        "etc/unstale/mappings/shop.yaml", "tables: { products: { unlink: 'product:${id}' } }");
  }

  private void unpackDeb() {
    Tools.run(0, dpkg(), "--extract", deb(), root.path());
  }

  /** The packaged unit, with its paths moved to where the package was unpacked. */
  private String unit() throws IOException {
    return Files.readString(in(UNIT)).replaceAll("(?<=[= ])/(?=usr/|etc/)", root.path() + "/");
  }

  private List<String> command(String setting) throws IOException {
    String line =
        unit().lines().filter(each -> each.startsWith(setting + "=")).findFirst().orElseThrow();
    return List.of(line.substring(setting.length() + 1).split(" "));
  }

  private Path in(String path) {
    return root.path().resolve(path);
  }

  private static Path dpkg() {
    return Tools.debian("dpkg-deb", "dpkg");
  }

  private static Path deb() {
    return built("unstale_%s_all.deb", version().replace('-', '~'));
  }

  private static Path built(String name, String version) {
    Path file = Checkout.resolve("daemon/target/" + name.replace("%s", version));
    assertThat(file).as("-Dquick builds no packages without -Ppackages").exists();
    return file;
  }

  private static String version() {
    return Tools.text("pom.xml").replaceFirst("(?s).*?<version>(.*?)<.*", "$1");
  }
}
