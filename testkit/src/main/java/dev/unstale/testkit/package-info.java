/** Throwaway servers for the tests, the benchmarks and the demo. */
@NullMarked
package dev.unstale.testkit;

import org.jspecify.annotations.NullMarked;
