package dev.unstale.mapping.expression;

/** A mistake in what the user wrote. The message says what is wrong and what to do. */
public final class InvalidExpression extends RuntimeException {
  private final String advice;

  public InvalidExpression(String advice) {
    super(advice, null, false, false);
    this.advice = advice;
  }

  @Override
  public String getMessage() {
    return advice;
  }
}
