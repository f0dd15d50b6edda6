/** PostgreSQL 15 and later, through a logical replication slot and a publication. */
@NullMarked
package dev.unstale.source.postgres;

import org.jspecify.annotations.NullMarked;
