package dev.unstale.source.debezium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Wait;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What the hooks rely on in Debezium and pgjdbc. An upgrade that changes one of these fails here.
 */
class DebeziumAssumptionsIT {
  @AutoClose private static final Postgres SERVER = Postgres.start();

  @AutoClose private final Postgres database = SERVER.newDatabase();
  private final BlockingQueue<ByteBuffer> messages = new LinkedBlockingQueue<>();
  private final AtomicReference<Thread> reader = new AtomicReference<>();

  @BeforeEach
  void createSlot() {
    database.sql("CREATE TABLE t (id int PRIMARY KEY, n int); CREATE PUBLICATION p FOR TABLE t");
    database.sql("SELECT pg_create_logical_replication_slot('s', 'pgoutput')");
  }

  private PostgresEngine engine(String slot, MessageHandler handler) {
    Properties driver = new Properties();
    driver.putAll(Map.of("user", "postgres", "options", "-c wal_sender_timeout=3s"));
    return new PostgresEngine(
        new PostgresEngine.Options(
            "127.0.0.1", database.port(), database.database(), driver, slot, "p", false),
        handler);
  }

  private PostgresEngine started() {
    PostgresEngine engine =
        engine(
            "s",
            message -> {
              reader.set(Thread.currentThread());
              messages.add(message);
            });
    engine.streaming().join();
    return engine;
  }

  private String kinds(int count) {
    Wait.until(() -> messages.size() >= count, "too few messages");
    return messages.stream()
        .map(message -> Character.toString(message.get(0)))
        .collect(Collectors.joining());
  }

  private String slot(String column) {
    return database.query("SELECT " + column + "::text FROM pg_replication_slots");
  }

  @Test
  void everyMessageArrivesUndecodedFromTheSlotsPosition() {
    database.sql(
        "INSERT INTO t VALUES (1, 1); DELETE FROM t; TRUNCATE t; SELECT pg_logical_emit_message(true, 'x', 'y')");

    try (PostgresEngine ignored = started()) {
      assertThat(kinds(8).replace("R", "")).matches("BIC?B?DC?B?T.*");
      Wait.until(() -> kinds(0).endsWith("MC"), "no logical message");
      assertThat(messages)
          .allMatch(ByteBuffer::hasArray)
          .anyMatch(message -> message.get(0) == 'D' && message.get(5) == 'K');
    }
  }

  @Test
  void onlyOurConfirmationsMoveTheSlot() {
    try (PostgresEngine engine = started()) {
      String before = slot("confirmed_flush_lsn");
      database.sql("INSERT INTO t VALUES (1, 1)");
      kinds(4);
      awaitReplies(3);
      assertThat(database.query("SELECT (flush_lsn IS NULL)::text FROM pg_stat_replication"))
          .isEqualTo("true");
      assertThat(slot("confirmed_flush_lsn")).isEqualTo(before);

      engine.confirm(Long.parseLong(database.query("SELECT '" + before + "'::pg_lsn - '0/0' + 8")));

      Wait.until(() -> !slot("confirmed_flush_lsn").equals(before), "not confirmed");
      assertThat(database.query("SELECT application_name FROM pg_stat_replication"))
          .isEqualTo("Debezium Streaming");
    }
  }

  @Test
  void anIdleReaderWaitsOnTheSocketAndNeverSleeps() {
    try (PostgresEngine ignored = started()) {
      database.sql("INSERT INTO t VALUES (1, 1)");
      kinds(4);
      Set<Thread.State> states = EnumSet.noneOf(Thread.State.class);
      long allocated = allocatedByReader();
      long start = System.nanoTime();
      while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(1)) {
        states.add(reader.get().getState());
        LockSupport.parkNanos(1_000_000);
      }

      assertThat(states).doesNotContain(Thread.State.TIMED_WAITING);
      // Each peek that finds nothing builds an exception, so a thousand would take a megabyte.
      assertThat(allocatedByReader() - allocated).isLessThan(200_000);
    }
  }

  private long allocatedByReader() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getThreadAllocatedBytes(reader.get().getId());
  }

  @Test
  void theServerStillHearsFromUsWhileTheReaderIsHeldBack() {
    Semaphore gate = new Semaphore(0);
    try (PostgresEngine engine = engine("s", message -> gate.acquireUninterruptibly())) {
      engine.streaming().join();
      database.sql("INSERT INTO t VALUES (1, 1)");
      Wait.until(gate::hasQueuedThreads, "no message");

      awaitReplies(5);

      assertThat(slot("active")).isEqualTo("true");
      gate.release(100);
    }
  }

  private void awaitReplies(int count) {
    Set<String> times = new HashSet<>();
    Wait.until(
        () ->
            times.add(database.query("SELECT reply_time::text FROM pg_stat_replication"))
                && times.size() > count,
        "no replies");
  }

  @Test
  void aMissingSlotIsNotCreatedAndABusyOneIsNotWaitedFor() {
    try (PostgresEngine missing = engine("other", messages::add)) {
      assertThatThrownBy(missing.streaming()::join)
          .hasRootCauseMessage("the replication slot has gone");
    }
    try (PostgresEngine ignored = started();
        PostgresEngine second = engine("s", messages::add)) {
      assertThatThrownBy(second.streaming()::join).rootCause().hasMessageContaining("is active");
    }
  }

  @Test
  void aBrokenOrClosedEngineFreesTheSlotAndLeavesNoConnectionOrThread() {
    PostgresEngine broken = started();
    database.sql("SELECT pg_terminate_backend(active_pid, 5000) FROM pg_replication_slots");
    assertThatThrownBy(broken.ended()::join).hasCauseInstanceOf(SQLException.class);
    started().close();

    Wait.until(
        () ->
            database
                .query(
                    "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'Debezium%'")
                .equals("0"),
        "connections are left");
    Supplier<List<String>> threads =
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.matches("debezium.*|engine.*"))
                .toList();
    Wait.until(
        Duration.ofSeconds(30), () -> threads.get().isEmpty(), () -> "left: " + threads.get());
  }
}
