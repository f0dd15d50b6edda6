package dev.unstale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Valkey;
import dev.unstale.testkit.Wait;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Standbys, regions, and names that are bound. */
@ParameterizedClass
@EnumSource(Engine.class)
class TwoDaemonsIT {
  private final Engine engine;
  @AutoClose private final Rig rig;

  TwoDaemonsIT(Engine engine) {
    this.engine = engine;
    this.rig = new Rig(engine);
  }

  @Test
  void aStandbyTakesOverWithNoMissAndNoSweep() {
    Daemon active = rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE);
    Daemon standby = rig.daemon(Rig.PRODUCT_RULE).launch();
    Rig.awaitStatus(standby, 503, "standby");
    assertThat(standby.get("/livez").body()).contains("standby");
    rig.fill("product:7", "product:8");

    active.pause();
    rig.sql("UPDATE products SET version = 2 WHERE id = 7");
    active.kill();
    rig.settle(standby);

    assertThat(rig.present("product:7", "product:8")).containsExactly("product:8");
  }

  @Test
  void oneRegionsOutageDoesNotDelayAnother() {
    rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE);
    Valkey far = rig.own(Valkey.start());
    rig.daemonAt(rig.database.url(), far.url(), Rig.PRODUCT_RULE, "--name", rig.name + "_far")
        .setup()
        .start();
    rig.fill("product:7");
    far.redis().set("product:7", "cached");

    far.pause();
    rig.sql("UPDATE products SET version = 2");
    rig.awaitGone("product:7");
    far.resume();

    Wait.until(() -> far.redis().exists("product:7") == 0, "the far cache is stale");
  }

  @Test
  void aNameIsBoundToItsCacheAndItsDatabase() {
    rig.stop(rig.start(Rig.PRODUCTS, Rig.PRODUCT_RULE));
    Valkey otherCache = rig.own(Valkey.start());
    SqlDatabase otherDatabase = rig.own(engine.start());
    otherDatabase.sql(Rig.PRODUCTS);

    Daemon.Result withCache =
        rig.daemonAt(rig.database.url(), otherCache.url(), Rig.PRODUCT_RULE).verb("run");
    Daemon.Result withDatabase =
        rig.daemonAt(otherDatabase.url(), rig.cache.url(), Rig.PRODUCT_RULE).setup().verb("run");

    assertThat(withCache.exitCode()).isEqualTo(78);
    assertThat(withCache.err()).contains("bound to the cache 127.0.0.1:" + rig.cache.port());
    assertThat(withDatabase.exitCode()).isEqualTo(78);
    assertThat(withDatabase.err())
        .contains("bound to the database 127.0.0.1:" + rig.database.port());
    rig.daemonAt(rig.database.url(), "redis://localhost:" + rig.cache.port(), Rig.PRODUCT_RULE)
        .start();
  }
}
