/** What the benchmarks share: the table, the contenders and the report. */
@NullMarked
package dev.unstale.bench;

import org.jspecify.annotations.NullMarked;
