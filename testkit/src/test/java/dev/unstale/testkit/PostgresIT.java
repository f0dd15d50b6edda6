package dev.unstale.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PostgresIT {
  @Test
  void dataAndSettingsSurviveACrashAndNothingSurvivesClose() {
    Path data;
    try (var postgres = Postgres.start("work_mem=5MB")) {
      data = postgres.dataDirectory();
      assertThat(postgres.query("SHOW work_mem")).isEqualTo("5MB");
      postgres.sql("CREATE TABLE t AS SELECT 7 AS n");
      postgres.sql("ALTER SYSTEM SET work_mem = '6MB'");

      postgres.crash();
      postgres.restart();

      assertThat(postgres.query("SELECT n || current_setting('work_mem') FROM t"))
          .isEqualTo("76MB");
    }
    assertThat(data).doesNotExist();
  }

  @Test
  void closingADatabaseDropsItsSlots() {
    try (var postgres = Postgres.start()) {
      try (var database = postgres.newDatabase()) {
        database.query("SELECT pg_create_logical_replication_slot('s', 'pgoutput')");
      }
      assertThat(postgres.query("SELECT count(*) FROM pg_replication_slots")).isEqualTo("0");
    }
  }

  @Test
  void aReplicaFollowsAndCanBePromoted() {
    try (var primary = Postgres.start();
        var replica = primary.replica()) {
      primary.sql("CREATE TABLE t AS SELECT 7 AS n");
      primary.stop();
      replica.promote();

      assertThat(replica.query("UPDATE t SET n = n + 1 RETURNING n")).isEqualTo("8");
    }
  }

  @Test
  void aTlsServerProvesItsNameAndAsksOtherRolesForAPassword() throws SQLException {
    try (var certificates = Certificates.create();
        var postgres = Postgres.startTls(certificates)) {
      postgres.sql("CREATE ROLE app LOGIN PASSWORD 'right'");
      String url =
          "jdbc:postgresql://127.0.0.1:%d/postgres?sslmode=verify-full&sslrootcert=%s"
              .formatted(postgres.port(), certificates.authority());

      DriverManager.getConnection(url, "app", "right").close();
      assertThatThrownBy(() -> DriverManager.getConnection(url, "app", "wrong"))
          .hasMessageContaining("password authentication failed");
    }
  }
}
