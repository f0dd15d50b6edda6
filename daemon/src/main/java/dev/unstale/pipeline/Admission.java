package dev.unstale.pipeline;

import dev.unstale.cache.CacheAddress;
import dev.unstale.cache.CacheConnection;
import dev.unstale.mapping.Mappings;
import dev.unstale.plan.Plan;
import dev.unstale.plan.Refusal;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Identity;
import dev.unstale.source.Seat;
import dev.unstale.source.SourceException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database and a cache that belong together, and a plan that the database can serve.
 *
 * @param binding the cache that the daemon's name is bound to
 * @param firstRun whether neither side has any trace of this name
 */
record Admission(
    DatabaseConnection database,
    CacheConnection cache,
    Identity identity,
    Plan plan,
    Voucher voucher,
    String binding,
    boolean firstRun,
    Seat seat) {

  /**
   * Checks both sides. A rule that has been served before is let through whatever has become of its
   * table, so that one schema change cannot stop the other rules.
   *
   * @param served whether this process has passed the check before
   * @throws Refusal if work must not start
   */
  static Admission check(
      DatabaseConnection database,
      CacheConnection cache,
      CacheAddress address,
      Mappings mappings,
      Voucher.@Nullable Written own,
      boolean served) {
    Binding binding = new Binding(database, cache, address, own);
    Voucher voucher = binding.voucher();
    boolean firstRun =
        !served && voucher.isEmpty() && !binding.isRecorded() && !database.log().state().exists();
    Plan plan = new Plan(mappings, database, null);
    Refusal.of(
        plan.problems(
            rule -> firstRun || (!served && !voucher.isEmpty() && !voucher.hasServed(rule))));
    return new Admission(
        database, cache, binding.identity(), plan, voucher, binding.cache(), firstRun, Seat.ALONE);
  }

  /**
   * The same for a daemon that shares the log. Any but the first member gets nothing until the
   * first has recorded where all resume, and has thereby taken on every sweep that is owed.
   */
  Optional<Admission> seated(Seat taken) {
    if (!taken.isShared()) {
      return Optional.of(this);
    }
    CacheConnection shared = cache.seated(taken);
    Voucher found = Voucher.read(shared.checkpoints(), identity, null);
    if (taken.isFirst()) {
      return Optional.of(
          new Admission(
              database,
              shared,
              identity,
              plan,
              found,
              binding,
              firstRun && found.isEmpty(),
              taken));
    }
    if (found.otherHistory()) {
      throw new SourceException(
          "the group's members are connected to different databases; check --catalog", true);
    }
    return found.positions().isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Admission(
                database, shared, identity, plan, found.withoutDebts(), binding, false, taken));
  }

  /**
   * Whether the cache may have lost bumps of counters. A member cannot tell: the partitions that it
   * replays were another's.
   */
  boolean mustRaiseCounters() {
    return !firstRun && (voucher.lostWrites() || seat.isShared());
  }

  /** Why nothing is known of the changes before the stream's start, if that is so. */
  Optional<String> gap(boolean assumeFresh) {
    if (firstRun) {
      return assumeFresh ? Optional.empty() : Optional.of("this is the first start");
    }
    if (voucher.otherHistory()) {
      return Optional.of("the database has failed over or been restored");
    }
    return voucher.positions().isEmpty()
        ? Optional.of("the cache has lost its checkpoint")
        : Optional.empty();
  }
}
