/** Applies commands to Valkey or Redis. Only this package knows Lettuce. */
@NullMarked
package dev.unstale.cache;

import org.jspecify.annotations.NullMarked;
