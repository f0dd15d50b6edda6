package dev.unstale.bench.kafka;

import dev.unstale.bench.Report;
import dev.unstale.bench.Rule;
import dev.unstale.bench.SlowFill;
import dev.unstale.testkit.Attempt;
import dev.unstale.testkit.Daemon;
import dev.unstale.testkit.KafkaConnect;
import dev.unstale.testkit.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Updates each product once, through a real connector, while members of the group are killed,
 * stopped and added. Every product is cached beforehand, and slow readers store some again.
 */
final class Churn implements AutoCloseable {
  static final String PREFIX = "shop";

  private static final int MEMBERS = 3;
  private static final int ROWS_PER_COMMIT = 50;
  private static final int CHANGES_PER_SECOND = 10_000;
  private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(10);

  /** No change names it, so only a sweep removes it. */
  private static final String BYSTANDER = "product:0";

  private final Fleet fleet;
  private final Keys keys;
  private final Random random;
  private final List<Daemon> members = new ArrayList<>();
  private final ScheduledExecutorService readers = Executors.newSingleThreadScheduledExecutor();
  private final AtomicLong refills = new AtomicLong();
  private int killed;
  private int stopped;
  private int added;

  /** {@code swept} says that a sweep ran, which could have hidden a miss. */
  record Outcome(
      long changes, int killed, int stopped, int added, long refills, long stale, boolean swept) {}

  Churn(Fleet fleet, Keys keys, long seed) {
    this.fleet = fleet;
    this.keys = keys;
    this.random = new Random(seed);
  }

  Outcome run(int changes) throws Exception {
    fleet.dialect.createProducts(fleet.database, changes);
    fleet.createTopic(PREFIX);
    IntStream.range(0, MEMBERS).forEach(i -> members.add(fleet.daemon(PREFIX, keys.url())));
    String settings = members.get(0).setup().verb("setup", "--connector").out();
    try (KafkaConnect worker = fleet.broker.connectWorker();
        AutoCloseable connector = worker.run(PREFIX, settings)) {
      Wait.until(() -> fleet.dialect.isStreaming(fleet.database), "the connector did not start");
      members.forEach(Daemon::launch);
      members.forEach(Daemon::awaitReady);
      Wait.until(
          () -> keys.client().exists("unstale:" + PREFIX + ":fresh") == 1, "no freshness mark");
      keys.fill(changes);
      keys.client().set(BYSTANDER, "true");

      CompletableFuture<Void> load =
          CompletableFuture.runAsync(() -> Attempt.run(() -> write(changes)));
      for (int turn = 0; !load.isDone() || fleet.produced(PREFIX) < changes; turn++) {
        Thread.sleep(
            BETWEEN_FAULTS.toMillis() / 2 + random.nextLong(BETWEEN_FAULTS.toMillis() / 2));
        Report.progress(fleet.produced(PREFIX) + " changes relayed; " + disturb(turn));
        load.getNow(null);
      }
      Wait.until(
          Duration.ofMinutes(3),
          () -> fleet.committed(PREFIX) == fleet.produced(PREFIX),
          () -> members.stream().map(Daemon::log).collect(Collectors.joining("\n")));
    }
    boolean swept = keys.client().del(BYSTANDER) == 0;
    return new Outcome(
        fleet.produced(PREFIX), killed, stopped, added, refills.get(), keys.products(), swept);
  }

  /** Half the turns add a member, so there are three before each kill and four before each stop. */
  private String disturb(int turn) {
    if (turn % 6 == 1 || turn % 6 == 3 || turn % 6 == 4) {
      members.add(fleet.daemon(PREFIX, keys.url()).launch());
      added++;
      return "added a member";
    }
    try (Daemon victim = members.remove(random.nextInt(members.size()))) {
      if (!victim.isAlive()) {
        throw new IllegalStateException("a member exited by itself:\n" + victim.log());
      }
      if (turn % 6 == 5) {
        victim.stop();
        stopped++;
        return "stopped a member";
      }
      killed++;
      return "killed a member";
    }
  }

  private void write(int changes) throws SQLException {
    Random stalls = new Random(changes);
    long start = System.nanoTime();
    try (Connection connection = fleet.database.connect();
        Statement statement = connection.createStatement()) {
      for (int first = 1; first <= changes; first += ROWS_PER_COMMIT) {
        LockSupport.parkNanos(
            start + first * 1_000_000_000L / CHANGES_PER_SECOND - System.nanoTime());
        storeLate(Rule.rowKey(first), stalls.nextInt(SlowFill.LONGEST_STALL_MILLIS));
        statement.execute(
            fleet.dialect.update("id BETWEEN " + first + " AND " + (first + ROWS_PER_COMMIT - 1)));
      }
    }
  }

  /** A reader that has read the old row just now, and stores it after a stall. */
  @SuppressWarnings("FutureReturnValueIgnored") // The report demands that some were stored.
  private void storeLate(String key, int stallMillis) {
    long readAt = System.currentTimeMillis();
    readers.schedule(
        () ->
            refills.addAndGet(
                SlowFill.store(keys.client(), key, "old", readAt, Duration.ofDays(1))),
        stallMillis,
        TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    readers.shutdownNow();
    members.forEach(Daemon::close);
  }
}
