package dev.unstale.bench.faults;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.unstale.testkit.Attempt;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** One thread's connection to whichever database is the primary. */
final class Session implements AutoCloseable {
  private final Site site;
  private @Nullable Connection connection;

  Session(Site site) {
    this.site = site;
  }

  /** Connects if need be, and throws while the database is down. */
  Connection connection() {
    if (connection == null) {
      Connection opened = site.database().connect();
      Attempt.run(() -> opened.setNetworkTimeout(Runnable::run, (int) SECONDS.toMillis(60)));
      connection = opened;
    }
    return connection;
  }

  /** Drops the connection; the next use opens another. */
  @Override
  public void close() {
    Connection open = connection;
    connection = null;
    if (open != null) {
      Attempt.run(open::close);
    }
  }
}
