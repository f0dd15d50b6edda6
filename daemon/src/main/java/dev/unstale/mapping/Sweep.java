package dev.unstale.mapping;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rule does when the rows that changed are unknown.
 *
 * @param commands to be applied as they are
 * @param targets to be looked for in the cache
 */
public record Sweep(List<Command> commands, List<Target> targets) {
  public Sweep {
    commands = List.copyOf(commands);
    targets = List.copyOf(targets);
  }

  /**
   * An action for each key that matches.
   *
   * @param field the fields to stamp, if the key is a hash
   * @param memberPrefix what a purge puts before each member
   */
  public record Target(
      Action action, KeyPattern key, @Nullable KeyPattern field, @Nullable String memberPrefix) {}
}
