package dev.unstale.source;

/** The database could not be reached or did not do as asked. The message holds no row value. */
public final class SourceException extends RuntimeException {
  private final boolean misconfigured;

  public SourceException(String message, boolean misconfigured) {
    super(message);
    this.misconfigured = misconfigured;
  }

  public SourceException(String message) {
    this(message, false);
  }

  /** Whether the settings are at fault, so that waiting will not help. */
  public boolean misconfigured() {
    return misconfigured;
  }
}
