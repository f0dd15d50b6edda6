/** Lag, drain rate and footprint, all measured from outside the process. */
@NullMarked
package dev.unstale.bench.speed;

import org.jspecify.annotations.NullMarked;
