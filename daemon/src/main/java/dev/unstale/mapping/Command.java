package dev.unstale.mapping;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An action on one key. Two rules that ask for the same effect give equal commands.
 *
 * @param key the key with its prefix, or the channel of a publish
 * @param argument a stamp's hash field, a purge's member prefix or a publish's message
 */
public record Command(Action action, String key, @Nullable String argument) {
  /** Leaves the action out: hashing its durations for every key of a batch is wasted work. */
  @Override
  public int hashCode() {
    return 31 * key.hashCode() + Objects.hashCode(argument);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Command that
        && key.equals(that.key)
        && action.hasEffectOf(that.action)
        && Objects.equals(argument, that.argument);
  }
}
