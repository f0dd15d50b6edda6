package dev.unstale.bench.race;

import dev.unstale.client.Codec;
import dev.unstale.client.Family;
import dev.unstale.client.Key;
import dev.unstale.client.Policy;
import dev.unstale.client.Unstale;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The reads that are timed. Each that starts with "bare" is the baseline of those after it. */
final class Cases implements AutoCloseable {
  static final String GET = "bare GET";
  static final String PLAIN = "a key";
  static final String SPRING = "bare RedisCacheManager";
  static final String IN_PROCESS = "in process";

  private static final int KEYS = 1000;
  private static final int BATCH = 100;
  private static final Policy POLICY = Policy.ttl(Mode.TTL);
  private static final Codec<Item[]> LIST = Codec.json(Item[].class);

  private final List<Case> cases = new ArrayList<>();
  private final List<Runnable> closers = new ArrayList<>();
  private final Bare bare;
  private final Unstale unstale;
  private final Family<Item> items;
  private final Family<Item[]> lists;
  private volatile boolean filled;

  enum Group {
    /** What the targets are about. */
    HITS,
    INTERFACES,
    CLUSTER
  }

  record Case(String name, int keys, Read read) {}

  interface Read {
    void run(int id) throws Exception;
  }

  Cases(String url, Group group) {
    this.bare = new Bare(url, group == Group.CLUSTER);
    this.unstale = Mode.client(url).build();
    this.items = unstale.family("items", Mode.CODEC, POLICY);
    this.lists = unstale.family("lists", LIST, POLICY);
    closers.addAll(List.of(bare::close, unstale::close));
    add(GET, id -> bare.get("bare:" + id, Mode.CODEC, () -> item(id)));
    add(PLAIN, id -> items.get(Key.of("item:" + id), () -> item(id)));
    if (group == Group.HITS) {
      add(
          "the one-line get",
          id -> unstale.get("item:" + id, Mode.TTL, Item.class, () -> item(id)));
      addMode(SPRING, Mode.REDIS_CACHE_MANAGER, url);
      addMode("UnstaleCacheManager", Mode.UNSTALE_CACHE_MANAGER, url);
      addMode(IN_PROCESS, Mode.IN_PROCESS, url);
      return;
    }
    addKeysAndBatches();
    if (group == Group.INTERFACES) {
      addLists("20 items, 2 kB", 20, KEYS);
      Family<Item[]> tagged =
          lists.withTagsOf(list -> Stream.of(list).map(item -> "stamp:item:" + item.id()).toList());
      add(
          "the same with a tag for each",
          id -> tagged.get(Key.of("page:" + id), () -> list(id, 20)));
      addLists("500 items, 70 kB", 500, 100);
      addLists("10,000 items, 1.4 MB", 10_000, 4);
      AtomicLong next = new AtomicLong();
      cases.add(
          new Case(
              "bare GET and SET of a miss",
              1,
              id ->
                  bare.get(
                      "bare:new:" + next.incrementAndGet(), Mode.CODEC, () -> Item.of(id, 1))));
      cases.add(
          new Case(
              "a miss",
              1,
              id -> items.get(Key.of("new:" + next.incrementAndGet()), () -> Item.of(id, 1))));
    }
  }

  private void addKeysAndBatches() {
    IntFunction<Key> tagged =
        id ->
            Key.of("tagged:" + id)
                .tag("stamp:item:" + id)
                .tag("stamp:category:" + id % 30)
                .tag("stamp:shop");
    IntFunction<Key> generational = id -> Key.of("list:" + id + ":g").generation("gen:" + id % 30);
    add("3 tags", id -> items.get(tagged.apply(id), () -> item(id)));
    add("a generation", id -> items.get(generational.apply(id), () -> item(id)));
    add("a tag set", id -> items.get(Key.of("member:" + id).in("set:" + id % 30), () -> item(id)));
    add("bare MGET of 100", id -> bare.getAll(batch(id, n -> "bare:" + n), Mode.CODEC));
    addBatch("100 keys", id -> Key.of("item:" + id));
    addBatch("100 with 3 tags each", tagged);
    addBatch("100 with a generation each", generational);
  }

  private void addBatch(String name, IntFunction<Key> key) {
    add(
        name,
        id ->
            items.getAll(
                batch(id, key),
                misses -> {
                  throw new IllegalStateException("a miss in a batch");
                }));
  }

  private void addLists(String name, int size, int keys) {
    cases.add(
        new Case(
            "bare GET of " + name,
            keys,
            id -> bare.get("bare:" + size + ":" + id, LIST, () -> list(id, size))));
    cases.add(
        new Case(
            name, keys, id -> lists.get(Key.of("list:" + size + ":" + id), () -> list(id, size))));
  }

  private void addMode(String name, Mode mode, String url) {
    Mode.Reader reader = mode.open(url);
    closers.add(reader::close);
    int first = cases.size() * KEYS;
    add(name, id -> reader.read().get(first + id, () -> item(first + id)));
  }

  private void add(String name, Read read) {
    cases.add(new Case(name, KEYS, read));
  }

  private static <T> List<T> batch(int first, IntFunction<T> key) {
    return IntStream.range(first, first + BATCH).mapToObj(id -> key.apply(id % KEYS)).toList();
  }

  /** With random text, which compresses no better than real names do. */
  private Item[] list(int first, int size) {
    Random random = new Random(first);
    return IntStream.range(first, first + size)
        .mapToObj(this::item)
        .map(item -> item.named(new UUID(random.nextLong(), random.nextLong()).toString()))
        .toArray(Item[]::new);
  }

  private Item item(int id) {
    if (filled) {
      throw new IllegalStateException("a miss among the hits");
    }
    return Item.of(id, 1);
  }

  List<Case> list() {
    return cases;
  }

  /** From now on a load fails the run, so that no miss passes for a hit. */
  void forbidLoads() {
    filled = true;
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
