package dev.unstale.bench.race;

import static java.util.Objects.requireNonNull;

import dev.unstale.client.Loader;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.Postgres;
import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writers and stalling readers on a few hot keys. Once a write has been invalidated, its writer
 * raises the key's floor, and a read that begins after that and returns less is stale.
 */
final class Race {
  static final int READS = 1_000_000;
  private static final int KEYS = 8;
  private static final int READERS = 64;
  private static final int WRITERS = 2;
  private static final int CONNECTIONS = 6;
  private static final Duration SHORTEST = Duration.ofSeconds(15);

  private final Mode.Reader reader;

  private final boolean awaits;
  private final BlockingQueue<Connection> pool = new ArrayBlockingQueue<>(CONNECTIONS);
  private final AtomicIntegerArray floors = new AtomicIntegerArray(KEYS);
  private final LongAdder reads = new LongAdder();
  private final LongAdder writes = new LongAdder();
  private final LongAdder loads = new LongAdder();
  private final LongAdder stalls = new LongAdder();
  private final LongAdder stale = new LongAdder();
  private final long start = System.nanoTime();

  /** {@code left} counts the keys that were stale after everyone had finished. */
  record Result(long reads, long writes, long loads, long stalls, long stale, long left) {}

  private Race(Mode.Reader reader, boolean awaits) {
    this.reader = reader;

    this.awaits = awaits;
  }

  static Result run(Mode mode) throws Exception {
    try (Postgres database = Postgres.start();
        Servers cache = Servers.start(mode == Mode.CLUSTER);
        Daemon daemon =
            Daemon.of(database.url(), cache.url(), "tables: {items: {" + mode.action + "}}")) {
      database.sql(
          "CREATE TABLE items (id int PRIMARY KEY, version int); INSERT INTO items SELECT generate_series(0, %d), 0"
              .formatted(KEYS - 1));
      if (mode.action != null) {
        daemon.setup().start();
      }
      try (Mode.Reader reader = mode.open(cache.url(), URI.create("http://" + daemon.address()))) {
        return new Race(reader, mode.action != null).run(database);
      }
    }
  }

  private Result run(Postgres database) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      Stream.generate(database::connect).limit(CONNECTIONS).forEach(pool::add);
      List<Callable<Void>> jobs = new ArrayList<>();
      IntStream.range(0, WRITERS).forEach(writer -> jobs.add(() -> write(writer)));
      IntStream.range(0, READERS).forEach(number -> jobs.add(() -> read(number)));
      for (Future<Void> job : threads.invokeAll(jobs)) {
        job.get();
      }
      long left = 0;
      for (int key = 0; key < KEYS; key++) {
        int id = key;
        left += load(id).equals(reader.read().get(id, () -> load(id))) ? 0 : 1;
      }
      return new Result(reads.sum(), writes.sum(), loads.sum(), stalls.sum(), stale.sum(), left);
    } finally {
      threads.shutdownNow();
      pool.forEach(connection -> Attempt.run(connection::close));
    }
  }

  /** A baseline has made its point long before a million reads. */
  private boolean goesOn() {
    return System.nanoTime() - start < SHORTEST.toNanos() || (awaits && reads.sum() < READS);
  }

  private @Nullable Void write(int writer) throws Exception {
    for (Random random = new Random(writer); goesOn(); Thread.sleep(20)) {
      int id = random.nextInt(KEYS);
      int version =
          Integer.parseInt(
              query(
                  "UPDATE items SET version = version + 1 WHERE id = "
                      + id
                      + " RETURNING version"));
      reader.afterWrite().invalidate(id, () -> query("SELECT pg_current_wal_insert_lsn()"));
      floors.accumulateAndGet(id, version, Math::max);
      writes.increment();
    }
    return null;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only the pace depends on it.
  private @Nullable Void read(int number) throws Exception {
    int id = number % KEYS;
    Random random = new Random(WRITERS + number);
    Loader<Item, Exception> stalling =
        () -> {
          Item item = load(id);
          loads.increment();
          if (random.nextInt(20) == 0) {
            stalls.increment();
            Thread.sleep(random.nextInt(5000));
          }
          return item;
        };
    while (goesOn()) {
      int floor = floors.get(id);
      if (requireNonNull(reader.read().get(id, stalling)).version() < floor) {
        stale.increment();
      }
      reads.increment();
      // Hits in this process would otherwise never let the daemon run.
      Thread.yield();
    }
    return null;
  }

  private Item load(int id) throws SQLException, InterruptedException {
    return Item.of(id, Integer.parseInt(query("SELECT version FROM items WHERE id = " + id)));
  }

  private String query(String sql) throws SQLException, InterruptedException {
    Connection connection = pool.take();
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1);
    } finally {
      pool.add(connection);
    }
  }
}
