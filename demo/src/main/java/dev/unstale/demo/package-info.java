/** A small shop on throwaway servers, behind scripts/demo. */
@NullMarked
package dev.unstale.demo;

import org.jspecify.annotations.NullMarked;
