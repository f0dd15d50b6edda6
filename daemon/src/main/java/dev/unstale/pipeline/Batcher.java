package dev.unstale.pipeline;

import dev.unstale.mapping.Audit;
import dev.unstale.mapping.RowChange;
import dev.unstale.mapping.Rule;
import dev.unstale.plan.Plan;
import dev.unstale.plan.PlannedRule;
import dev.unstale.plan.Route;
import dev.unstale.source.Background;
import dev.unstale.source.ChangeListener;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.Position;
import dev.unstale.source.Transaction;
import io.micrometer.core.instrument.Counter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the rules on each change and decides when a batch goes out.
 *
 * <p>A commit is sent at once, unless the cache is busy with earlier ones or the stream is behind:
 * then larger batches are what brings the lag down. The reader's thread fills the open batch. The
 * cache's thread, a timer and the main thread may send it, so this object's lock guards it.
 */
final class Batcher implements ChangeListener, AutoCloseable {
  /** Enough that a burst of commits does not wait a round trip for a distant cache. */
  private static final int MAX_IN_FLIGHT = 64;

  private static final int MAX_WIRINGS = 20_000;
  private static final long BEHIND_MICROS = 20_000;
  private static final long FAR_BEHIND_MICROS = 200_000;
  private static final long LINGER_MILLIS = 3;

  private final Passes passes;
  private final Sweeper sweeper;
  private final Metrics metrics;
  private final DatabaseClock clock;
  private final CatalogWatch watch;
  private final Samples samples;
  private final List<CompletableFuture<?>> inFlight = new ArrayList<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Background.named("linger"));
  private final IdentityHashMap<LoggedTable, Wiring> wirings = new IdentityHashMap<>();
  private final Set<String> askedAbout = new HashSet<>();

  private Batch open;
  private @Nullable Transaction transaction;

  private int commandsInFlight;
  private boolean heldBack;
  private boolean lingering;
  private boolean closed;

  /** {@code strays} are the rules that the table may belong to, when the catalog cannot say. */
  private record Wiring(
      Plan plan, List<Route> routes, List<Counter> counters, List<PlannedRule> strays) {}

  Batcher(
      Passes passes,
      Sweeper sweeper,
      CatalogWatch watch,
      Samples samples,
      DatabaseClock clock,
      Metrics metrics) {
    this.samples = samples;
    this.passes = passes;
    this.sweeper = sweeper;
    this.watch = watch;
    this.clock = clock;
    this.metrics = metrics;
    this.open = new Batch(sweeper, 1);
  }

  @Override
  public void begin(Transaction next) {
    transaction = next;
  }

  @Override
  public void change(LoggedTable table, RowChange change) {
    Wiring wiring = wiring(table);
    boolean full;
    synchronized (this) {
      for (int i = 0; i < wiring.routes().size(); i++) {
        wiring.counters().get(i).increment();
        apply(wiring.routes().get(i), change);
      }
      sweepStrays(wiring);
      full = open.isFull();
    }
    if (full) {
      pushBack(true);
    }
  }

  private void apply(Route route, RowChange logged) {
    RowChange change = route.carry(logged);
    for (PlannedRule rule : route.rules()) {
      open.from(rule, transaction);
      Rule compiled = rule.compiled();
      if (compiled == null) {
        open.sweep("it no longer fits its table");
      } else {
        open.causedBy(change.operation());
        compiled.apply(change, open);
        Audit audit = compiled.audit();
        if (audit != null) {
          samples.notice(rule, audit, change);
        }
      }
    }
  }

  @Override
  public void unknown(LoggedTable table, String cause) {
    Wiring wiring = wiring(table);
    synchronized (this) {
      wiring.routes().forEach(route -> addSweeps(route.rules(), cause, transaction));
      sweepStrays(wiring);
    }
  }

  @Override
  public synchronized void probe(Transaction timed) {
    open.probe(timed, passes.probe());
  }

  private void sweepStrays(Wiring wiring) {
    if (!wiring.strays().isEmpty()) {
      addSweeps(wiring.strays(), "the log has changes to a partition that has gone", transaction);
    }
  }

  @Override
  public void gap(String cause, Transaction upTo) {
    sweep(Map.of(cause, watch.plan().rules()), upTo);
  }

  /** Owes sweeps that must come after {@code upTo} is visible. Any thread may call this. */
  synchronized void sweep(Map<String, List<PlannedRule>> byCause, Transaction upTo) {
    byCause.forEach((cause, rules) -> addSweeps(rules, cause, upTo));
    send();
  }

  private void addSweeps(List<PlannedRule> rules, String cause, @Nullable Transaction upTo) {
    for (PlannedRule rule : rules) {
      open.from(rule, upTo);
      open.sweep(cause);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failed send is reported through the passes.
  public void commit(Position end) {
    synchronized (this) {
      open.endsAt(end);
      if (!open.hasWork() || lingering || closed) {
        return;
      }
      if (isBehindBy(BEHIND_MICROS)) {
        lingering = true;
        timer.schedule(this::stopLingering, LINGER_MILLIS, TimeUnit.MILLISECONDS);
      } else {
        flush();
      }
    }
    pushBack(false);
  }

  @Override
  public boolean isFarBehind() {
    return isBehindBy(FAR_BEHIND_MICROS);
  }

  private boolean isBehindBy(long micros) {
    return transaction != null && clock.nowMicros() - transaction.committedAtMicros() > micros;
  }

  private synchronized void stopLingering() {
    lingering = false;
    flush();
  }

  /**
   * Sends the open batch as soon as the cache has room. Even one without work moves the position.
   */
  synchronized void flush() {
    heldBack = isCacheBusy();
    if (!heldBack) {
      send();
    }
  }

  private boolean isCacheBusy() {
    return inFlight.size() >= MAX_IN_FLIGHT || commandsInFlight >= passes.window();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send is reported through the passes.
  private void send() {
    if (closed || (!open.hasWork() && open.end() == null)) {
      return;
    }
    Batch batch = open;
    int size = batch.commands().size();
    open = new Batch(sweeper, size);
    CompletableFuture<?> sent = passes.submit(batch, null);
    inFlight.add(sent);
    commandsInFlight += size;
    sent.thenRun(() -> acknowledged(size));
  }

  /**
   * Sends the open batch even if the cache is busy. Completes when the cache has acknowledged all
   * so far.
   */
  synchronized CompletableFuture<Void> sendNow() {
    send();
    return CompletableFuture.allOf(inFlight.toArray(CompletableFuture<?>[]::new));
  }

  private synchronized void acknowledged(int commands) {
    inFlight.removeIf(sent -> sent.isDone() && !sent.isCompletedExceptionally());
    commandsInFlight -= commands;
    notifyAll();
    if (heldBack) {
      flush();
    }
  }

  /** Holds the reader, and with it the log, until there is room for more. */
  private void pushBack(boolean full) {
    try {
      if (full) {
        sendWhenPossible();
      }
      passes.awaitRoom();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void sendWhenPossible() throws InterruptedException {
    while (isCacheBusy() && !closed) {
      wait();
    }
    send();
  }

  private Wiring wiring(LoggedTable table) {
    Wiring known = wirings.get(table);
    if (known != null && known.plan() == watch.plan()) {
      return known;
    }
    // The log can be ahead of the catalog's last reading: a partition may be seconds old.
    if (!watch.plan().catalog().knows(table) && askedAbout.add(table.id())) {
      watch.replan(this);
    }
    Plan plan = watch.plan();
    List<Route> routes = plan.routes(table);
    Wiring wiring =
        new Wiring(
            plan,
            routes,
            routes.stream().map(route -> metrics.changes(route.table())).toList(),
            plan.catalog().knows(table) ? List.of() : plan.rulesWithParts());
    if (wirings.size() >= MAX_WIRINGS) {
      // Each new description of a table leaves an old one behind.
      wirings.clear();
    }
    wirings.put(table, wiring);
    return wiring;
  }

  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
    timer.shutdownNow();
  }
}
