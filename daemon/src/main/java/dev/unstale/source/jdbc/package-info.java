/** What the sources that speak SQL have in common. */
@NullMarked
package dev.unstale.source.jdbc;

import org.jspecify.annotations.NullMarked;
