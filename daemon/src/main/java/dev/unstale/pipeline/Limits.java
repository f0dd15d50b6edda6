package dev.unstale.pipeline;

/**
 * The limits that an operator can set.
 *
 * @param sweepRate keys that a sweep looks at in a second
 * @param lookupRate lookups in a second, over all rules
 * @param retainedBytes log that may pile up for want of progress before it is let go
 */
public record Limits(int sweepRate, int lookupRate, long retainedBytes) {}
