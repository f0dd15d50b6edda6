/** Mappings joined to the live catalog: which rules can be served, and what the others lack. */
@NullMarked
package dev.unstale.plan;

import org.jspecify.annotations.NullMarked;
