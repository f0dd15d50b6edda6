package dev.unstale.mapping;

import dev.unstale.mapping.Action.Kind;
import dev.unstale.mapping.Template.Placeholder;
import dev.unstale.mapping.yaml.Node.Scalar;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of a rule, with the file's defaults filled in. An absent list is empty. */
record Definition(
    List<String> prefixes,
    List<ActionSpec> actions,
    Set<Operation> operations,
    List<Scalar> changed,
    @Nullable Placeholder when,
    @Nullable Lookup lookup,
    Duration ttl,
    Duration repeatAfter,
    List<String> globs,
    List<ActionSpec> reset,
    @Nullable AuditSpec audit) {

  Action action(Kind kind) {
    boolean expires = kind == Kind.INCR || kind == Kind.STAMP;
    return new Action(kind, expires ? ttl : Duration.ZERO, repeatAfter);
  }

  /** Whether sweeps go by the templates alone. */
  boolean derivesSweep() {
    return globs.isEmpty() && reset.isEmpty();
  }
}
