/**
 * MySQL 8 and MariaDB 10.6 and later, through the binlog.
 *
 * <p>The binlog keeps nothing for a reader and cannot say when a commit became visible. A row in
 * the table {@code unstale_heartbeat} serves for both: see {@code Heartbeat}.
 */
@NullMarked
package dev.unstale.source.mysql;

import org.jspecify.annotations.NullMarked;
