package dev.unstale.source;

/**
 * A committed transaction, with what a {@link Witness} needs to recognise it.
 *
 * @param committedAtMicros since the epoch, on the database's clock
 * @param timed whether that time is exact. If not, it is only fit to tell a backlog from live
 *     traffic.
 */
public record Transaction(long id, Spot position, long committedAtMicros, boolean timed) {}
