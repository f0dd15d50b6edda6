/**
 * Debezium's topics on Kafka, read by any number of daemons as one consumer group.
 *
 * <p>Kafka shares the partitions out, and {@code Seating} adds a number for each member. A session
 * of the pipeline lasts for one generation of the group, so a rebalance is handled as a crash is:
 * the next generation resumes from what the cache vouches for. {@code Member} owns the consumer,
 * {@code Records} turns its records into changes, and the database itself gives the catalog, the
 * lookups and the witnesses.
 */
@NullMarked
package dev.unstale.source.kafka;

import org.jspecify.annotations.NullMarked;
