package dev.unstale.source;

/**
 * A committed transaction, with what a {@link Witness} needs to recognise it.
 *
 * @param committedAtMicros since the epoch, on the database's clock
 */
public record Transaction(long id, Position position, long committedAtMicros) {}
