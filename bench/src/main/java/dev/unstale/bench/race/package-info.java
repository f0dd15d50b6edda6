/** bench/run race: the client library beside the usual ways to read through a cache. */
@NullMarked
package dev.unstale.bench.race;

import org.jspecify.annotations.NullMarked;
