package dev.unstale.mapping;

import org.jspecify.annotations.Nullable;

/** Something that a user must mend. The message says what is wrong and what to do. */
public record Problem(@Nullable Place place, String message) {
  @Override
  public String toString() {
    return place == null ? message : place + ": " + message;
  }
}
