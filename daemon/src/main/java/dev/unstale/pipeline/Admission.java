package dev.unstale.pipeline;

import dev.unstale.cache.CacheAddress;
import dev.unstale.cache.CacheConnection;
import dev.unstale.mapping.Mappings;
import dev.unstale.plan.Plan;
import dev.unstale.plan.Refusal;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Identity;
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
    boolean firstRun) {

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
        database, cache, binding.identity(), plan, voucher, binding.cache(), firstRun);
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
