package dev.unstale.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unstale.client.spring.UnstaleCacheManager;
import dev.unstale.testkit.Postgres;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class SpringIT {
  @AutoClose private static final Postgres DATABASE = Postgres.start();
  @AutoClose private final Rig rig = new Rig(Topology.STANDALONE);

  @AutoClose
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  private final UnstaleCacheManager manager =
      new UnstaleCacheManager(rig.unstale).with("names", String.class, Duration.ofHours(1));
  private Names names;

  @EnableCaching
  static class Caching {}

  static class Names {
    @Cacheable(cacheNames = "names", key = "#p0")
    public String find(int id, Supplier<String> query) {
      return query.get();
    }

    @Cacheable(cacheNames = "names", key = "#p0", sync = true)
    public String findOnce(int id, Supplier<String> query) {
      return query.get();
    }

    @CachePut(cacheNames = "names", key = "#p0")
    public String save(int id, String name) {
      return name;
    }
  }

  @BeforeEach
  void start() {
    context.registerBean(CacheManager.class, () -> manager);
    context.register(Caching.class, Names.class);
    context.refresh();
    names = context.getBean(Names.class);
  }

  private List<BiFunction<Integer, Supplier<String>, String>> methods() {
    return List.of(names::find, names::findOnce);
  }

  @Test
  void cacheableIsLeased() {
    for (var method : methods()) {
      assertThat(method.apply(7, () -> "overtaken by " + rig.redis.unlink("names::7")))
          .isEqualTo("overtaken by 1");
      assertThat(method.apply(7, () -> "new")).isEqualTo("new");
      assertThat(method.apply(7, Rig::noLoad)).isEqualTo("new");

      rig.redis.unlink("names::7");
      assertThat(method.apply(7, () -> null)).isNull();
      assertThat(method.apply(7, Rig::noLoad)).isNull();
      rig.redis.unlink("names::7");
    }
  }

  @Test
  void anExceptionIsNotCachedAndNeitherIsAPutThatFollowsNoMiss() {
    var error = new IllegalStateException("no database");
    int id = 0;
    for (var method : methods()) {
      int each = ++id;
      assertThatThrownBy(
              () ->
                  method.apply(
                      each,
                      () -> {
                        throw error;
                      }))
          .isSameAs(error);
      assertThat(method.apply(each, () -> "loaded")).isEqualTo("loaded");
      assertThat(names.save(each, "not committed")).isEqualTo("not committed");
      assertThat(method.apply(each, Rig::noLoad)).isEqualTo("loaded");
    }
    assertThat(names.save(9, "not committed")).isEqualTo("not committed");
    assertThat(rig.redis.exists("names::9")).isZero();
  }

  @Test
  void onlyAReadOnlyReadCommittedTransactionFills() {
    assertThat(fills(TransactionDefinition.ISOLATION_READ_COMMITTED, true)).containsOnly(true);
    assertThat(fills(TransactionDefinition.ISOLATION_READ_COMMITTED, false)).containsOnly(false);
    assertThat(fills(TransactionDefinition.ISOLATION_REPEATABLE_READ, true)).containsOnly(false);
    assertThat(fills(TransactionDefinition.ISOLATION_DEFAULT, true)).containsOnly(false);

    manager.withReadCommittedByDefault();
    assertThat(fills(TransactionDefinition.ISOLATION_DEFAULT, true)).containsOnly(true);
  }

  /** Open-in-view binds its session to the thread like this, with no transaction. */
  @Test
  void nothingIsFilledWhileAnOrmsSessionIsOpen() {
    Object factory = new Object();
    TransactionSynchronizationManager.bindResource(factory, "session");
    try {
      methods().forEach(method -> assertThat(method.apply(7, () -> "held")).isEqualTo("held"));
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }

    assertThat(rig.redis.exists("names::7")).isZero();
  }

  @Test
  void aKeyWithoutTextOfItsOwnIsRefused() {
    assertThatThrownBy(() -> manager.getCache("names").get(new Object()))
        .hasMessage(
            "a key of the cache names is a java.lang.Object, which has no toString; give @Cacheable a key expression");
  }

  private List<Boolean> fills(int isolation, boolean readOnly) {
    var connections =
        new DriverManagerDataSource() {
          @Override
          public Connection getConnection() {
            return DATABASE.connect();
          }
        };
    var transaction = new TransactionTemplate(new DataSourceTransactionManager(connections));
    transaction.setIsolationLevel(isolation);
    transaction.setReadOnly(readOnly);
    return methods().stream()
        .map(
            method -> {
              String read = transaction.execute(status -> method.apply(7, () -> "loaded"));
              assertThat(read).isEqualTo("loaded");
              return rig.redis.unlink("names::7") == 1;
            })
        .toList();
  }
}
