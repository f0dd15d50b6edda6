package dev.unstale.pipeline;

import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Command;
import dev.unstale.mapping.Effects;
import dev.unstale.mapping.Outcome;
import dev.unstale.mapping.Row;
import dev.unstale.mapping.RowChange;
import dev.unstale.mapping.Rule;
import dev.unstale.mapping.Table;
import dev.unstale.plan.Plan;
import dev.unstale.plan.PlannedRule;
import dev.unstale.plan.Route;
import dev.unstale.source.ChangeListener;
import dev.unstale.source.ChangeStream;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.LoggedTable;
import dev.unstale.source.LookupConnection;
import dev.unstale.source.Position;
import dev.unstale.source.SourceException;
import dev.unstale.source.Transaction;
import dev.unstale.source.Witness;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A dry run on live changes: the same stream, routes and rules as the daemon's, and no cache. */
public final class Tap implements AutoCloseable {
  private static final Duration VISIBLE_WITHIN = Duration.ofSeconds(1);

  private final DatabaseConnection database;
  private final Display display;
  private final Witness witness;
  private final LookupConnection lookups;
  private final ChangeStream stream;
  private volatile Plan plan;
  private long patientUntil;

  /** Shows one change, on the reader's thread. */
  public interface Display {
    void show(Instant committedAt, Table table, String operation, Collection<String> effects);
  }

  /** Starts watching. */
  public Tap(Plan plan, DatabaseConnection database, Display display) {
    this.plan = plan;
    this.database = database;
    this.display = display;
    this.witness = database.openWitness();
    this.lookups = database.openLookups();
    this.stream = database.log().tap(new Listener());
  }

  /** Returns once {@code stop} has completed. */
  public void run(CompletableFuture<Void> stop) {
    CompletableFuture<Object> end = CompletableFuture.anyOf(stop, stream.failure());
    while (!stop.isDone()) {
      stream.beat();
      if (plan.catalog().isOutdated()) {
        plan = new Plan(plan.mappings(), database, null);
      }
      Threads.pause(end, 1000);
    }
  }

  @Override
  public void close() {
    stream.close();
    lookups.close();
    witness.close();
  }

  private final class Listener implements ChangeListener {
    private @Nullable Transaction transaction;

    @Override
    public void begin(Transaction next) {
      transaction = next;
      patientUntil = System.nanoTime() + VISIBLE_WITHIN.toNanos();
    }

    @Override
    public void change(LoggedTable table, RowChange change) {
      show(
          table,
          change.operation().name(),
          (route, rule, effects) -> {
            Rule compiled = rule.compiled();
            if (compiled == null) {
              effects.sweep("it no longer fits its table");
            } else {
              compiled.apply(route.carry(change), effects);
            }
          });
    }

    @Override
    public void unknown(LoggedTable table, String cause) {
      show(table, "ANY ROW OF", (route, rule, effects) -> effects.sweep(cause));
    }

    @Override
    public void probe(Transaction timed) {}

    @Override
    public boolean isFarBehind() {
      return false;
    }

    private void show(LoggedTable table, String operation, Step step) {
      Transaction current = requireNonNull(transaction);
      for (Route route : plan.routes(table)) {
        Set<String> lines = new LinkedHashSet<>();
        route.rules().forEach(rule -> step.run(route, rule, new Lines(rule, current, lines)));
        display.show(timeOf(current), route.table(), operation, lines);
      }
    }

    @Override
    public void commit(Position end) {
      // The first commit can come before the constructor has returned.
      if (stream != null) {
        stream.confirm(end);
      }
    }

    @Override
    public void gap(String cause, Transaction upTo) {
      plan.rules()
          .forEach(
              rule ->
                  display.show(
                      timeOf(upTo),
                      Objects.requireNonNullElse(
                          rule.table(), new Table("", rule.spec().table(), List.of())),
                      "ANY ROW OF",
                      List.of("sweep " + rule.name() + ": " + cause)));
    }
  }

  private static Instant timeOf(Transaction transaction) {
    return Instant.ofEpochMilli(transaction.committedAtMicros() / 1000)
        .truncatedTo(transaction.timed() ? ChronoUnit.MILLIS : ChronoUnit.SECONDS);
  }

  private interface Step {
    void run(Route route, PlannedRule rule, Lines effects);
  }

  /** One rule's effects as text. */
  private final class Lines implements Effects {
    private final PlannedRule rule;
    private final Transaction transaction;
    private final Set<String> lines;

    Lines(PlannedRule rule, Transaction transaction, Set<String> lines) {
      this.rule = rule;
      this.transaction = transaction;
      this.lines = lines;
    }

    @Override
    public void command(Command command) {
      lines.add(Outcome.line(command));
    }

    @Override
    public void lookup(Rule compiled, List<@Nullable String> parameters, Row row) {

      while (!witness.look().test(transaction) && System.nanoTime() < patientUntil) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
      }
      try {
        lookups
            .run(rule.query(), parameters)
            .forEach(found -> compiled.applyLookup(row, found, this));
      } catch (SourceException e) {
        sweep(String.valueOf(e.getMessage()));
      }
    }

    @Override
    public void unknown(Rule compiled, String reason) {
      sweep(reason);
    }

    void sweep(String reason) {
      lines.add("sweep " + rule.name() + ": " + reason);
    }
  }
}
