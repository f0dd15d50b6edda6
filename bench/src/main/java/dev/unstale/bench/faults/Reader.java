package dev.unstale.bench.faults;

import dev.unstale.bench.Rule;
import dev.unstale.bench.SlowFill;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;

/**
 * A plain cache-aside reader: on a miss it reads the database and stores what it read, often after
 * a stall. It takes no lease and compares no version. Returns how many values it stored.
 */
final class Reader implements Callable<Long> {
  private final Site site;
  private final RedisClient client;
  private final Plan plan;
  private final Random random;
  private final BooleanSupplier wanted;
  private final Queue<Fill> stalled = new PriorityQueue<>(Comparator.comparing(Fill::dueMillis));
  private long stored;

  private record Fill(
      String key, String value, Duration lifetime, long dueMillis, long readAtMillis) {}

  private interface Query {
    Map<Integer, String> run() throws SQLException;
  }

  Reader(Site site, RedisClient client, Plan plan, long seed, BooleanSupplier wanted) {
    this.site = site;
    this.client = client;
    this.plan = plan;
    this.random = new Random(seed);
    this.wanted = wanted;
  }

  /** A client that never sends a command a second time. */
  static RedisClient client() {
    RedisClient client = RedisClient.create();
    client.setOptions(ClientOptions.builder().autoReconnect(false).build());
    return client;
  }

  @Override
  public Long call() {
    while (wanted.getAsBoolean()) {
      try (var session = new Session(site);
          StatefulRedisConnection<String, String> cache =
              client.connect(RedisURI.create(site.cache().url()))) {
        serve(session, cache.sync());
      } catch (SQLException e) {
        Outage.require(e);
      } catch (RedisException | IllegalStateException down) {
        Site.pass(Duration.ofMillis(20));
      }
      stalled.clear();
    }
    return stored;
  }

  private void serve(Session session, RedisCommands<String, String> cache) throws SQLException {
    while (wanted.getAsBoolean()) {
      int id = plan.contestedProduct(random);
      String product =
          read(
              cache,
              Rule.rowKey(id),
              id,
              Duration.ofDays(1),
              () -> Shop.products(session.connection(), id, id));
      int category = Shop.categoryOf(product);
      String list = Shop.listKey(category, generation(cache, category));
      read(
          cache,
          list,
          category,
          Shop.LIST_LIFETIME,
          () -> Shop.lists(site.dialect(), session.connection(), category, category));
      while (!stalled.isEmpty() && stalled.element().dueMillis <= System.currentTimeMillis()) {
        store(cache, stalled.remove());
      }
      Site.pass(Duration.ofMillis(2));
    }
  }

  private static String generation(RedisCommands<String, String> cache, int category) {
    String seed = Shop.firstGeneration();
    String existing = cache.setGet(Rule.counterKey(category), seed, SetArgs.Builder.nx());
    return existing == null ? seed : existing;
  }

  private String read(
      RedisCommands<String, String> cache, String key, int id, Duration lifetime, Query query)
      throws SQLException {
    String value = cache.get(key);
    if (value == null) {
      long now = System.currentTimeMillis();
      value = query.run().getOrDefault(id, Shop.NOT_FOUND);
      int stall = random.nextInt(3) == 0 ? 0 : random.nextInt(SlowFill.LONGEST_STALL_MILLIS);
      stalled.add(new Fill(key, value, lifetime, now + stall, now));
    }
    return value;
  }

  private void store(RedisCommands<String, String> cache, Fill fill) {
    stored += SlowFill.store(cache, fill.key, fill.value, fill.readAtMillis, fill.lifetime);
  }
}
