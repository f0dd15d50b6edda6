package dev.unstale.e2e;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Scratch;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;
import java.nio.file.Path;

/**
 * JVM options for the hundreds of short-lived daemons that the tests start. Loading classes is most
 * of their work, so one daemon runs first and leaves its own in an archive.
 */
final class QuickStart {
  private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

  private static String options;

  private QuickStart() {}

  static synchronized String options() {
    if (options == null) {
      // The folder goes when the JVM exits.
      Path archive = Scratch.create("classes").path().resolve("daemon.jsa");
      try (SqlDatabase database = Engine.POSTGRESQL.shared().newDatabase();
          Valkey cache = Valkey.start();
          Daemon daemon =
              Daemon.of(database.url(), cache.url(), Rig.PRODUCT_RULE, "--name", "archive")) {
        database.sql(Rig.PRODUCTS);
        daemon
            .setup()
            .env("JAVA_OPTS", QUICK_COMPILER + " -XX:ArchiveClassesAtExit=" + archive)
            .start()
            .stop();
      }
      options = QUICK_COMPILER + " -XX:SharedArchiveFile=" + archive;
    }
    return options;
  }
}
