package dev.unstale.bench;

import dev.unstale.testkit.MySql;
import dev.unstale.testkit.Proxy;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** MySQL and MariaDB. Neither offers TLS here, as PostgreSQL does not. */
record BinlogDialect(MySql.Flavour flavour) implements Dialect {
  @Override
  public SqlDatabase startForSpeed() {
    return start("net-write-timeout=3600");
  }

  @Override
  public SqlDatabase startForFaults() {
    return flavour == MySql.Flavour.MYSQL
        ? start(
            "sync-binlog=1",
            "plugin-load-add=semisync_source.so",
            "rpl-semi-sync-source-timeout=60000")
        : start(
            "sync-binlog=1",
            "rpl-semi-sync-master-wait-point=AFTER_SYNC",
            "rpl-semi-sync-master-timeout=60000");
  }

  private SqlDatabase start(String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    all.addAll(
        List.of(
            "binlog-row-metadata=FULL",
            "default-time-zone=+00:00",
            "transaction-isolation=READ-COMMITTED"));
    if (flavour == MySql.Flavour.MYSQL) {
      all.addAll(List.of("tls-version=", "cte-max-recursion-depth=100000000"));
    }
    return MySql.start(flavour, all.toArray(String[]::new));
  }

  @Override
  public void createProducts(SqlDatabase database, int rows) {
    database.sql(
        """
        CREATE TABLE products (
          id bigint PRIMARY KEY, version integer NOT NULL, category_id integer NOT NULL, slug varchar(40) NOT NULL,
          name varchar(40) NOT NULL, price decimal(10, 2) NOT NULL, status varchar(20) NOT NULL, updated_at timestamp(6) NOT NULL)
        """);
    database.sql(insert(1, rows));
  }

  @Override
  public String upsert(List<Integer> ids, String assignments) {
    return ids.stream()
        .map(id -> "(" + product(id.toString()) + ")")
        .collect(
            Collectors.joining(
                ", ", "INSERT INTO products VALUES ", " ON DUPLICATE KEY UPDATE " + assignments));
  }

  @Override
  public String insert(long first, long last) {
    return "INSERT INTO products "
        + (flavour == MySql.Flavour.MYSQL
            ? "WITH RECURSIVE ids (seq) AS (SELECT %d UNION ALL SELECT seq + 1 FROM ids WHERE seq < %d) SELECT %s FROM ids"
                .formatted(first, last, product("seq"))
            : "SELECT %s FROM seq_%d_to_%d".formatted(product("seq"), first, last));
  }

  private static String product(String id) {
    return "#, 1, # DIV 2, concat('product-', #), concat('Product number ', #), 19.99, 'published', from_unixtime(%d)"
        .formatted(FIRST_SECOND + 1)
        .replace("#", id);
  }

  /** Later assignments see the earlier ones. */
  @Override
  public String update(String condition) {
    return "UPDATE products SET version = version + 1, price = price + 1, updated_at = from_unixtime(%d + version) WHERE %s"
        .formatted(FIRST_SECOND, condition);
  }

  @Override
  public void updateInTurn(SqlDatabase database, int changes, int perCommit, int table) {
    database.sql(
        """
        DROP PROCEDURE IF EXISTS update_in_turn;
        CREATE PROCEDURE update_in_turn() BEGIN
          DECLARE done, low bigint DEFAULT 0;
          WHILE done < %d DO
            SET low = done %% %d + 1;
            %s;
            SET done = done + %d;
          END WHILE;
        END
        """
            .formatted(
                changes, table, update("id BETWEEN low AND low + " + (perCommit - 1)), perCommit));
    database.sql("CALL update_in_turn()");
  }

  @Override
  public String listing() {
    return "group_concat(id, '=', price ORDER BY id)";
  }

  @Override
  public Optional<String> commitTime() {
    return Optional.empty();
  }

  /** The server is started ready. */
  @Override
  public void prepareForBaseline(SqlDatabase database) {}

  @Override
  public boolean isStreaming(SqlDatabase database) {
    return !database
        .query(
            "SELECT count(*) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")
        .equals("0");
  }

  @Override
  public void holdCommits(SqlDatabase database, boolean hold) {
    database.sql(
        "SET GLOBAL rpl_semi_sync_"
            + (flavour == MySql.Flavour.MYSQL ? "source" : "master")
            + "_enabled = "
            + (hold ? "ON" : "OFF"));
  }

  @Override
  public void loseLog(SqlDatabase database, Proxy link) {
    String oldest = database.query("SHOW BINARY LOGS");
    Wait.until(
        () -> {
          // The server keeps a file for as long as someone is reading it.
          link.cut();
          database.sql("FLUSH BINARY LOGS; PURGE BINARY LOGS BEFORE now() + INTERVAL 1 DAY");
          return !database.query("SHOW BINARY LOGS").equals(oldest);
        },
        "could not purge the binlog");
  }

  @Override
  public SqlDatabase fork(SqlDatabase database) {
    return ((MySql) database).copy();
  }
}
