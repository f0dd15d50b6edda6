package dev.unstale.bench;

import dev.unstale.bench.baseline.Baseline;
import dev.unstale.testkit.Postgres;
import dev.unstale.testkit.Proxy;
import dev.unstale.testkit.SqlDatabase;
import dev.unstale.testkit.Wait;
import java.util.List;
import java.util.Optional;

final class PostgresDialect implements Dialect {
  @Override
  public SqlDatabase startForSpeed() {
    return Postgres.start(
        "track_commit_timestamp=on",
        "shared_buffers=256MB",
        "autovacuum=off",
        "max_wal_size=16GB",
        "checkpoint_timeout=1h",
        "wal_sender_timeout=0");
  }

  @Override
  public SqlDatabase startForFaults() {
    return Postgres.start("shared_buffers=32MB", "max_wal_size=128MB");
  }

  @Override
  public void createProducts(SqlDatabase database, int rows) {
    database.sql(
        """
        CREATE TABLE products (
          id bigint PRIMARY KEY, version integer NOT NULL, category_id integer NOT NULL, slug text NOT NULL,
          name text NOT NULL, price numeric(10, 2) NOT NULL, status text NOT NULL, updated_at timestamptz NOT NULL
        ) WITH (fillfactor = 50);
        ALTER TABLE products REPLICA IDENTITY FULL
        """);
    database.sql(insert(1, rows));
    database.sql("ANALYZE products");
  }

  @Override
  public String upsert(List<Integer> ids, String assignments) {
    return insertEach("unnest(ARRAY" + ids + ")")
        + " ON CONFLICT (id) DO UPDATE SET "
        + assignments;
  }

  @Override
  public String insert(long first, long last) {
    return insertEach("generate_series(" + first + ", " + last + ")");
  }

  private static String insertEach(String ids) {
    return """
        INSERT INTO products
        SELECT id, 1, id / 2, 'product-' || id, 'Product number ' || id, 19.99, 'published', to_timestamp(%d)
        FROM %s AS id"""
        .formatted(FIRST_SECOND + 1, ids);
  }

  @Override
  public String update(String condition) {
    return "UPDATE products SET version = version + 1, price = price + 1, updated_at = to_timestamp(%d + version) WHERE %s"
        .formatted(FIRST_SECOND + 1, condition);
  }

  @Override
  public void updateInTurn(SqlDatabase database, int changes, int perCommit, int table) {
    database.sql(
        """
        DO $$
        DECLARE low bigint;
        BEGIN
          SET plan_cache_mode = force_generic_plan;
          SET enable_bitmapscan = off;
          FOR change IN 0 .. %d BY %d LOOP
            low := change %% %d + 1;
            %s;
            COMMIT;
          END LOOP;
        END $$
        """
            .formatted(
                changes - 1,
                perCommit,
                table,
                update("id BETWEEN low AND low + " + (perCommit - 1))));
  }

  @Override
  public String listing() {
    return "string_agg(id || '=' || price, ',' ORDER BY id)";
  }

  @Override
  public Optional<String> commitTime() {
    return Optional.of("(extract(epoch FROM pg_xact_commit_timestamp(xmin)) * 1000000)::bigint");
  }

  @Override
  public void prepareForBaseline(SqlDatabase database) {
    database.sql("CREATE PUBLICATION " + Baseline.NAME + " FOR TABLE products");
  }

  @Override
  public boolean isStreaming(SqlDatabase database) {
    return !database
        .query("SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming'")
        .equals("0");
  }

  @Override
  public void holdCommits(SqlDatabase database, boolean hold) {
    database.sql("ALTER SYSTEM SET synchronous_standby_names = '" + (hold ? "absent" : "") + "'");
    database.sql("SELECT pg_reload_conf()");
  }

  @Override
  public void loseLog(SqlDatabase database, Proxy link) {
    Wait.until(
        () -> {
          database.sql(
              "SELECT pg_terminate_backend(active_pid, 2000), pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
          return true;
        },
        "could not drop the slot");
  }

  @Override
  public SqlDatabase fork(SqlDatabase database) {
    SqlDatabase heir = database.replica();
    heir.promote();
    return heir;
  }
}
