/**
 * What the pipeline needs of a database: its catalog, its committed changes, and proof that readers
 * can see them. Each database has a subpackage.
 */
@NullMarked
package dev.unstale.source;

import org.jspecify.annotations.NullMarked;
