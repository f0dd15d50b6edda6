package dev.unstale.bench;

import dev.unstale.testkit.Proxy;
import dev.unstale.testkit.SqlDatabase;
import java.util.List;
import java.util.Optional;

/**
 * What the benchmarks ask of a database. They all change one table, products: eight columns, with
 * full old rows in the log. Its updated_at follows from its version, so that a key that holds it is
 * known beforehand.
 */
public interface Dialect {
  long FIRST_SECOND = 1_700_000_000L;

  /** A server on which neither maintenance nor a timeout falls into one run and not another. */
  SqlDatabase startForSpeed();

  SqlDatabase startForFaults();

  /** The table and the products from 1 on. */
  void createProducts(SqlDatabase database, int rows);

  /** The statement that adds the products with these ids, or else makes the assignments. */
  String upsert(List<Integer> ids, String assignments);

  /** The statement that adds a run of products. Two products share a category. */
  String insert(long first, long last);

  /** The statement that edits the products that match a condition, and raises their version. */
  String update(String condition);

  /**
   * Has the server update the first {@code table} products again and again, some in each commit.
   */
  void updateInTurn(SqlDatabase database, int changes, int perCommit, int table);

  /** An aggregate of each product's id and price, in order. */
  String listing();

  /** A row's commit time in epoch microseconds, if the database keeps one. */
  Optional<String> commitTime();

  void prepareForBaseline(SqlDatabase database);

  boolean isStreaming(SqlDatabase database);

  /**
   * While on, commits reach the log but stay invisible, waiting for a standby that is not there.
   */
  void holdCommits(SqlDatabase database, boolean hold);

  /** Takes from its readers the log that they would resume from. */
  void loseLog(SqlDatabase database, Proxy link);

  /** A new primary that has the commits so far, and gets no more. */
  SqlDatabase fork(SqlDatabase database);

  static long updatedAtMillis(int version) {
    return (FIRST_SECOND + version) * 1000;
  }
}
