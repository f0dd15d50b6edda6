package dev.unstale.source.mysql;

import static java.util.Objects.requireNonNull;

import dev.unstale.source.jdbc.Sql;
import dev.unstale.source.jdbc.TableNames;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the schema for the catalog, and shares the latest reading with the stream. DDL shows in the
 * binlog, so the schema is read again only for a while after some, and now and then besides.
 */
final class SchemaWatch {
  private static final long AFTER_DDL = TimeUnit.SECONDS.toNanos(15);
  private static final long AT_LEAST_EVERY = TimeUnit.SECONDS.toNanos(60);

  private final Sql sql;
  private final String database;
  private final Variables variables;

  /** Every table that a catalog has been asked for, since the running rules may use any of them. */
  private final Set<String> wanted = new HashSet<>();

  private volatile @Nullable Watched watched;
  private volatile long ddlAt = System.nanoTime();
  private long readAt = System.nanoTime();

  SchemaWatch(Sql sql, String database, Variables variables) {
    this.sql = sql;
    this.database = database;
    this.variables = variables;
  }

  String database() {
    return database;
  }

  /** Reads the schema, and has the stream follow these tables too. */
  synchronized Watched watch(Set<String> tables) {
    wanted.addAll(tables);
    Watched next = new Watched(read(), wanted, database, variables);
    watched = next;
    return next;
  }

  Watched watched() {
    return requireNonNull(watched);
  }

  void noteDdl() {
    ddlAt = System.nanoTime();
  }

  synchronized boolean hasChangedSince(Schema earlier) {
    long now = System.nanoTime();
    return !earlier.equals(watched().schema())
        || ((now - ddlAt < AFTER_DDL || now - readAt > AT_LEAST_EVERY) && !read().equals(earlier));
  }

  private Schema read() {
    readAt = System.nanoTime();
    Set<String> databases =
        wanted.stream()
            .map(TableNames::unquoted)
            .filter(name -> name.contains("."))
            .map(name -> name.substring(0, name.indexOf('.')))
            .collect(Collectors.toSet());
    return Schema.read(sql, database, databases, variables);
  }
}
