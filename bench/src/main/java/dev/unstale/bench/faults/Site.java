package dev.unstale.bench.faults;

import dev.unstale.bench.Contender;
import dev.unstale.bench.Dialect;
import dev.unstale.bench.Engine;
import dev.unstale.bench.Pipeline;
import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Proxy;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The servers and the contender. The contender reaches each server through a proxy, which a
 * failover retargets as a managed service moves its endpoint. The application connects directly.
 *
 * <p>Only the thread that holds a part's turn changes that part; any thread may read.
 */
final class Site implements AutoCloseable {
  private final Dialect dialect;
  private volatile SqlDatabase database;
  private volatile Valkey cache = Valkey.start();
  private final Proxy databaseLink;
  private final Proxy cacheLink = Proxy.to(cache.port());
  private final Pipeline pipeline;
  private final Contender contender;
  private final List<String> incidents = new CopyOnWriteArrayList<>();

  Site(Pipeline pipeline, Engine engine) {
    this.pipeline = pipeline;
    dialect = engine.dialect();
    database = dialect.startForFaults();
    databaseLink = Proxy.to(database.port());
    dialect.createProducts(database, Shop.LAST_ID);
    database.sql("CREATE INDEX by_category ON products (category_id)");
    contender =
        pipeline.prepare(
            engine, Rule.KEY_AND_COUNTER, this::database, databaseLink.port(), cacheLink.port());
    contender.start();
  }

  Dialect dialect() {
    return dialect;
  }

  SqlDatabase database() {
    return database;
  }

  Valkey cache() {
    return cache;
  }

  Proxy databaseLink() {
    return databaseLink;
  }

  Proxy cacheLink() {
    return cacheLink;
  }

  Contender contender() {
    return contender;
  }

  /** What the contender did wrong, other than leaving keys stale. */
  List<String> incidents() {
    return List.copyOf(incidents);
  }

  void incident(String what) {
    Report.progress("  " + what);
    incidents.add(what);
  }

  /** Acts as a supervisor would, but counts it against the contender. */
  void revive() {
    if (!contender.isAlive()) {
      incident("it exited by itself");
      contender.launch();
    }
  }

  /**
   * The daemon must notice by itself. A baseline would hang for good, so its link is cut for it.
   */
  void silence(Proxy link, Duration length) {
    link.blackhole();
    if (pipeline != Pipeline.UNSTALE) {
      pass(length);
      link.cut();
    }
  }

  void stopDatabase() {
    try {
      database.stop();
    } catch (IllegalStateException e) {
      incident("the database could not shut down");
      database.crash();
    }
  }

  /** Promotes a standby that lacks the old primary's last commits. */
  void failOverDatabase(Duration lost) {
    SqlDatabase old = database;
    SqlDatabase heir = dialect.fork(old);
    pass(lost);
    old.crash();
    database = heir;
    databaseLink.retarget(heir.port());
    old.close();
  }

  /** Promotes a replica that lacks the last commands that the old primary acknowledged. */
  void failOverCache(Duration lost) {
    Valkey old = cache;
    Valkey heir = old.replica();
    heir.promote();
    pass(lost);
    old.kill();
    cache = heir;
    cacheLink.retarget(heir.port());
    old.close();
  }

  static void pass(Duration time) {
    Attempt.run(() -> Thread.sleep(time.toMillis()));
  }

  @Override
  public void close() {
    contender.close();
    cacheLink.close();
    databaseLink.close();
    cache.close();
    database.close();
  }
}
