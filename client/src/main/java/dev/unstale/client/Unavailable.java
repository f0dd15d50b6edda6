package dev.unstale.client;

/** The cache did not answer, or is being left alone after failing. It never reaches the caller. */
final class Unavailable extends Exception {
  Unavailable() {
    super(null, null, false, false);
  }
}
