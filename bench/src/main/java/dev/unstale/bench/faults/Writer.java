package dev.unstale.bench.faults;

import dev.unstale.testkit.Wait;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Runs its share of a plan at an even pace, and returns how many row changes it committed. */
record Writer(Site site, Plan plan) implements Callable<Long> {
  @Override
  public Long call() {
    long start = System.nanoTime();
    long changes = 0;
    try (var session = new Session(site)) {
      for (int index = plan.take(); index < plan.size(); index = plan.take()) {
        LockSupport.parkNanos(
            start + Plan.LENGTH.toNanos() * index / plan.size() - System.nanoTime());
        Wait.until(() -> session.connection() != null, "the database did not come back");
        changes += run(session, plan.get(index));
      }
    }
    return changes;
  }

  private static int run(Session session, Plan.Transaction transaction) {
    try (Statement statement = session.connection().createStatement()) {
      if (transaction.rollsBack()) {
        statement.execute("BEGIN; " + transaction.sql() + "; ROLLBACK");
        return 0;
      }
      // MySQL counts a row twice if an upsert updates it.
      return Math.min(statement.executeUpdate(transaction.sql()), transaction.ids().size());
    } catch (SQLException e) {
      Outage.require(e);
      // It may have committed. A retry would be a second change, and could hide a miss.
      session.close();
      return 0;
    }
  }
}
