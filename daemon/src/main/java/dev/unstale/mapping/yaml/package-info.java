/** Reads YAML into nodes that know their place, and leaves their meaning to the caller. */
@NullMarked
package dev.unstale.mapping.yaml;

import org.jspecify.annotations.NullMarked;
