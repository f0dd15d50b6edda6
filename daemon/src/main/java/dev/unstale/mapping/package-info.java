/** Turns a row change into cache commands. Nothing here does I/O. */
@NullMarked
package dev.unstale.mapping;

import org.jspecify.annotations.NullMarked;
