/** What an operator sees of a running daemon. */
@NullMarked
package dev.unstale.ops;

import org.jspecify.annotations.NullMarked;
