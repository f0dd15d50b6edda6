package dev.unstale.source.postgres;

import dev.unstale.source.Requirement;
import dev.unstale.source.Requirement.Effect;
import dev.unstale.source.SourceException;
import dev.unstale.source.jdbc.Sql;
import dev.unstale.source.jdbc.TableNames;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What streaming and lookups need of the server and of the daemon's user. */
final class ServerRequirements {
  private static final String WAL_BOUND = "ALTER SYSTEM SET max_slot_wal_keep_size = '10GB'";

  private final Sql sql;
  private final String slot;
  private final String role;

  ServerRequirements(Sql sql, String slot, @Nullable String role) {
    this.sql = sql;
    this.slot = slot;
    this.role = role == null ? sql.text("SELECT current_user") : role;
  }

  String role() {
    return role;
  }

  /** What any reader of the log needs. */
  List<Requirement> ofLog() {
    List<Requirement> unmet = new ArrayList<>();
    String level = setting("wal_level");
    if (!level.equals("logical")) {
      unmet.add(
          new Requirement(
              Effect.NO_STREAM,
              "wal_level is \""
                  + level
                  + "\" but must be \"logical\"; run ALTER SYSTEM SET wal_level = logical; and restart PostgreSQL"));
    }
    if (setting("server_encoding").equals("SQL_ASCII")) {
      unmet.add(
          new Requirement(
              Effect.NO_STREAM,
              "the database's encoding is SQL_ASCII, which says nothing of its text; convert it to UTF8"));
    }
    return unmet;
  }

  List<Requirement> ofServer() {
    List<Requirement> unmet = ofLog();
    int otherSlots =
        sql.one(
            "SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ?",
            row -> row.getInt(1),
            slot);
    if (otherSlots >= Integer.parseInt(setting("max_replication_slots"))
        || setting("max_wal_senders").equals("0")) {
      unmet.add(
          new Requirement(
              Effect.NO_STREAM,
              "the server has no room for another replication slot; raise max_replication_slots and max_wal_senders, and restart PostgreSQL"));
    }
    unmet.addAll(ofRole());
    if (setting("max_slot_wal_keep_size").equals("-1")) {
      String message = "nothing bounds the WAL that the slot keeps while the daemon is stopped";
      // The limit binds every slot, so it is ours to set only while there are no others.
      boolean ours =
          otherSlots == 0
              && sql.holds(
                  "SELECT has_parameter_privilege('max_slot_wal_keep_size', 'ALTER SYSTEM') AND coalesce(current_setting('allow_alter_system', true), 'on') = 'on'");
      unmet.add(
          ours
              ? new Requirement(Effect.ADVICE, message, WAL_BOUND, "SELECT pg_reload_conf()")
              : new Requirement(
                  Effect.ADVICE,
                  message
                      + "; choose a limit that suits all the server's slots, as in "
                      + WAL_BOUND));
    }
    return unmet;
  }

  private List<Requirement> ofRole() {
    if (!sql.holds("SELECT EXISTS (SELECT FROM pg_roles WHERE rolname = ?)", role)) {
      throw new SourceException(
          "the database has no role \""
              + role
              + "\"; run CREATE ROLE "
              + Pg.quote(role)
              + " LOGIN PASSWORD '…'",
          true);
    }
    // Amazon RDS grants replication through a role of its own.
    boolean rds = sql.holds("SELECT to_regrole('rds_replication') IS NOT NULL");
    if (sql.holds(
        "SELECT rolsuper OR rolreplication OR coalesce(pg_has_role(oid, to_regrole('rds_replication'), 'MEMBER'), false) FROM pg_roles WHERE rolname = ?",
        role)) {
      return List.of();
    }
    String grant =
        rds
            ? "GRANT rds_replication TO " + Pg.quote(role)
            : "ALTER ROLE " + Pg.quote(role) + " REPLICATION";
    return List.of(
        new Requirement(Effect.NO_STREAM, "the user " + role + " may not read the log", grant));
  }

  /** What the daemon's user lacks to read every row of a table that a lookup names. */
  List<Requirement> toRead(TableNames.Entry<Long> table) {
    String name = Pg.quote(table.schema()) + "." + Pg.quote(table.name());
    List<String> grants = new ArrayList<>();
    if (!sql.holds("SELECT has_schema_privilege(?, ?, 'USAGE')", role, table.schema())) {
      grants.add("GRANT USAGE ON SCHEMA " + Pg.quote(table.schema()) + " TO " + Pg.quote(role));
    }
    if (!sql.holds(
        "SELECT coalesce(has_any_column_privilege(?, ?::oid, 'SELECT'), true)", role, table.id())) {
      grants.add("GRANT SELECT ON " + name + " TO " + Pg.quote(role));
    }
    List<Requirement> unmet = new ArrayList<>();
    if (!grants.isEmpty()) {
      unmet.add(
          new Requirement(
              Effect.UNKNOWN_KEYS,
              "the user " + role + " may not read " + table.qualified(),
              grants));
    }
    if (sql.holds(
        """
        SELECT EXISTS (SELECT FROM pg_class c, pg_roles r WHERE c.oid = ?::oid AND rolname = ? AND relrowsecurity
                       AND NOT (rolsuper OR rolbypassrls OR pg_has_role(r.oid, relowner, 'USAGE') AND NOT relforcerowsecurity))""",
        table.id(),
        role)) {
      unmet.add(
          new Requirement(
              Effect.UNKNOWN_KEYS,
              "row security hides rows of "
                  + table.qualified()
                  + " from the user "
                  + role
                  + "; if it may see them all, run ALTER ROLE "
                  + Pg.quote(role)
                  + " BYPASSRLS"));
    }
    return unmet;
  }

  private String setting(String name) {
    return sql.text("SELECT current_setting(?)", name);
  }
}
