/**
 * SQL expressions with PostgreSQL's meaning. Every value is held as the text that PostgreSQL prints
 * for it, so a column that only passes through to a key is never parsed.
 */
@NullMarked
package dev.unstale.mapping.expression;

import org.jspecify.annotations.NullMarked;
