/** What one would build without Unstale. Each runs as a process of its own. */
@NullMarked
package dev.unstale.bench.baseline;

import org.jspecify.annotations.NullMarked;
