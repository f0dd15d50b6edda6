package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Mapping files that change under a running daemon. */
@ParameterizedClass
@EnumSource(Engine.class)
class ReloadIT {
  private static final String WITH_PAGES = Rig.PRODUCT_RULE + "  pages: {unlink: 'page:${id}'}\n";

  @AutoClose private final Rig rig;

  ReloadIT(Engine engine) {
    this.rig = new Rig(engine);
  }

  @Test
  void badFilesLeaveTheOldRulesRunningAndGoodOnesSweepOnlyWhatIsNew() throws IOException {
    rig.sql(Rig.PRODUCTS);
    Daemon daemon = rig.daemon(Rig.PRODUCT_RULE);
    // The layout of a Kubernetes ConfigMap.
    swapIn(daemon, "first", Rig.PRODUCT_RULE);
    Files.delete(daemon.folder().resolve("mappings.yaml"));
    Files.createSymbolicLink(
        daemon.folder().resolve("mappings.yaml"), Path.of("..data/mappings.yaml"));
    daemon.setup().start();
    rig.fill("product:7", "product:8", "page:1");

    swapIn(daemon, "misspelt", Rig.PRODUCT_RULE.replace("unlink", "unlnk"));
    Rig.awaitLogged(daemon, "keeping the old mappings: mappings.yaml:4:5:");
    assertThat(daemon.metric("unstale_reload_successful")).isZero();
    rig.sql("UPDATE products SET version = 2 WHERE id = 7");
    rig.awaitGone("product:7");

    swapIn(daemon, "early", WITH_PAGES);
    Rig.awaitLogged(daemon, "the database has no table \"pages\"");
    rig.sql("CREATE TABLE pages (id int PRIMARY KEY)");
    daemon.setup();
    rig.awaitGone("page:1");
    rig.settle(daemon);

    assertThat(rig.present("product:8")).hasSize(1);
    assertThat(daemon.metric("unstale_reload_successful")).isOne();
    rig.fill("page:2", "page:3");
    rig.sql("INSERT INTO pages VALUES (2)");
    rig.settle(daemon);
    assertThat(rig.present("page:2", "page:3")).containsExactly("page:3");
  }

  private static void swapIn(Daemon daemon, String version, String mappings) throws IOException {
    Path folder = daemon.folder();
    Files.writeString(
        Files.createDirectory(folder.resolve(version)).resolve("mappings.yaml"), mappings);
    Files.move(
        Files.createSymbolicLink(folder.resolve("..next"), Path.of(version)),
        folder.resolve("..data"),
        StandardCopyOption.ATOMIC_MOVE);
  }
}
