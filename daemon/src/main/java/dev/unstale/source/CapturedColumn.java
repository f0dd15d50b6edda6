package dev.unstale.source;

import dev.unstale.mapping.SqlType;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A column, with what Debezium's records leave unsaid.
 *
 * @param scale the declared digits after the point of a decimal or of a time's seconds, if any
 * @param fallback its default as a row's text, or {@link #COMPUTED}; null if it has none
 */
public record CapturedColumn(
    String name,
    SqlType type,
    Form form,
    OptionalInt scale,
    boolean nullable,
    @Nullable String fallback) {
  /** Stands for a default that is not a constant. */
  public static final String COMPUTED = "\0";

  /** How a record holds it, beyond what its type says. */
  public enum Form {
    PLAIN,
    /** An integer whose upper half may come as negative numbers. */
    UNSIGNED,
    /** An integer that comes as little-endian bytes. */
    BITS,
    /** A UUID whose trailing zero bytes come at its front instead. */
    ROTATED,
    /** The text that the database prints cannot be had from the record. */
    LOSSY
  }
}
