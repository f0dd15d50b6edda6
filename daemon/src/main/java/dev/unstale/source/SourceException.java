package dev.unstale.source;

/** The database could not be reached or did not do as asked. The message holds no row value. */
public final class SourceException extends RuntimeException {
  private final boolean misconfigured;
  private boolean handover;

  public SourceException(String message, boolean misconfigured) {
    super(message);
    this.misconfigured = misconfigured;
  }

  public SourceException(String message) {
    this(message, false);
  }

  /** Ends a stream because the log is being shared out anew, which is no failure. */
  public static SourceException handover(String message) {
    SourceException end = new SourceException(message);
    end.handover = true;
    return end;
  }

  public boolean isHandover() {
    return handover;
  }

  /** Whether the settings are at fault, so that waiting will not help. */
  public boolean misconfigured() {
    return misconfigured;
  }
}
