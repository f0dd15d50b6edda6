/** The Kafka path: a group of daemons under faults, and one daemon's speed. */
@NullMarked
package dev.unstale.bench.kafka;

import org.jspecify.annotations.NullMarked;
