package dev.unstale.bench.faults;

import dev.unstale.bench.Rule;
import io.lettuce.core.KeyValue;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Compares all that a reader could get from the cache with the database. Only while nobody writes.
 */
final class Checker {
  private static final String SET_ALL_EXPIRING =
      "for i, key in ipairs(KEYS) do redis.call('SET', key, ARGV[i], 'EX', %d) end return 0"
          .formatted(Shop.LIST_LIFETIME.toSeconds());

  private final RedisCommands<String, String> cache;
  private final Map<Integer, String> products;
  private final Map<Integer, String> lists;

  /** How many values were cached, and a line for each that is stale. */
  record Verdict(int compared, List<String> stale) {}

  Checker(Site site) {
    cache = site.cache().redis();
    try (Connection database = site.database().connect()) {
      products = Shop.products(database, 1, Shop.LAST_ID);
      lists = Shop.lists(site.dialect(), database, 0, Shop.CATEGORIES);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  Verdict compare() {
    Map<String, String> truth = trueProducts();
    truth.putAll(trueLists());
    int compared = 0;
    List<String> stale = new ArrayList<>();
    for (KeyValue<String, String> cached : cache.mget(truth.keySet().toArray(String[]::new))) {
      if (cached.hasValue()) {
        compared++;
        String expected = truth.get(cached.getKey());
        if (!cached.getValue().equals(expected)) {
          stale.add("%s holds %s, not %s".formatted(cached.getKey(), cached.getValue(), expected));
        }
      }
    }
    return new Verdict(compared, stale);
  }

  /** Caches the truth, as only a cached value can show a miss. */
  void fill() {
    cache.mset(trueProducts());
    cache.unlink(
        IntStream.rangeClosed(1, Shop.PRODUCTS)
            .filter(Shop::startsUncached)
            .mapToObj(Rule::rowKey)
            .toArray(String[]::new));

    List<String> generations = generations();
    Map<String, String> seeds = new HashMap<>();
    for (int category = 0; category <= Shop.CATEGORIES; category++) {
      if (generations.get(category).isEmpty()) {
        seeds.put(Rule.counterKey(category), Shop.firstGeneration());
      }
    }
    if (!seeds.isEmpty()) {
      cache.mset(seeds);
    }
    Map<String, String> current = trueLists();
    cache.eval(
        SET_ALL_EXPIRING,
        ScriptOutputType.INTEGER,
        current.keySet().toArray(String[]::new),
        current.values().toArray(String[]::new));
  }

  boolean bystanderSurvived() {
    return cache.exists(Rule.rowKey(Shop.BYSTANDER)) == 1;
  }

  private Map<String, String> trueProducts() {
    Map<String, String> truth = new HashMap<>();
    for (int id = 1; id <= Shop.LAST_ID; id++) {
      truth.put(Rule.rowKey(id), products.getOrDefault(id, Shop.NOT_FOUND));
    }
    return truth;
  }

  /** Under each category's generation of the moment. Without a counter no list can be reached. */
  private Map<String, String> trueLists() {
    List<String> generations = generations();
    Map<String, String> truth = new HashMap<>();
    for (int category = 0; category <= Shop.CATEGORIES; category++) {
      if (!generations.get(category).isEmpty()) {
        truth.put(
            Shop.listKey(category, generations.get(category)),
            lists.getOrDefault(category, Shop.NOT_FOUND));
      }
    }
    return truth;
  }

  /** By category, and empty for a missing counter. */
  private List<String> generations() {
    String[] counters =
        IntStream.rangeClosed(0, Shop.CATEGORIES).mapToObj(Rule::counterKey).toArray(String[]::new);
    return cache.mget(counters).stream().map(counter -> counter.getValueOrElse("")).toList();
  }
}
