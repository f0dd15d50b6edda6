/**
 * Runs Debezium's engine for PostgreSQL and its client for the binlog, and holds every hook into
 * them.
 *
 * <p>Left alone, the engine sleeps when the log is quiet, converts every column of every row, and
 * lets records linger in a queue. So the engine keeps the connection and the replication protocol,
 * and the hooks take each message from it on the reader's thread, before any of that. Nothing
 * reaches the engine's queue and it stores no offset: the cache's checkpoint is the position.
 *
 * <p>{@code DebeziumAssumptionsIT} pins each fact about Debezium and pgjdbc that this relies on.
 */
@NullMarked
package dev.unstale.source.debezium;

import org.jspecify.annotations.NullMarked;
