/** The fault campaign: break things under load, then compare the cache with the database. */
@NullMarked
package dev.unstale.bench.faults;

import org.jspecify.annotations.NullMarked;
