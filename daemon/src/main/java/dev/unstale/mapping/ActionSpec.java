package dev.unstale.mapping;

import dev.unstale.mapping.Action.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One action of a rule, as written.
 *
 * @param key the key without its prefix, or the channel
 * @param argument a stamp's field, a purge's member prefix or a publish's message
 */
record ActionSpec(Kind kind, Template key, @Nullable Template argument) {
  boolean isFixed() {
    return key.isFixed() && (argument == null || argument.isFixed());
  }

  /** A channel is not a key, so it takes no prefix. */
  List<String> prefixes(List<String> ofRule) {
    return kind == Kind.PUBLISH ? List.of("") : ofRule;
  }

  /** The command of an action that {@link #isFixed}. */
  Command command(Action action, String prefix) {
    return new Command(action, prefix + key.head(), argument == null ? null : argument.head());
  }

  String canonical() {
    return Fingerprint.join(
        List.of(kind.name(), key.canonical(), argument == null ? "" : argument.canonical()));
  }
}
