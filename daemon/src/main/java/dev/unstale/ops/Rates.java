package dev.unstale.ops;

import org.jspecify.annotations.Nullable;

/**
 * What happened in a stretch of time. A share or a lag is null if nothing did.
 *
 * @param time its end, in seconds since the epoch
 */
public record Rates(
    double time,
    @Nullable Double lagP50Seconds,
    @Nullable Double lagP99Seconds,
    double changesPerSecond,
    double keysSentPerSecond,
    double keysRemovedPerSecond,
    @Nullable Double cacheHitRatio) {}
