package dev.unstale.mapping.expression;

/** An expression has no value for a row. The message holds nothing from the row. */
public final class Unevaluable extends RuntimeException {
  private final String reason;

  public Unevaluable(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  @Override
  public String getMessage() {
    return reason;
  }
}
