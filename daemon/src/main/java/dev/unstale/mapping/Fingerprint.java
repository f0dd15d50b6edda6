package dev.unstale.mapping;

import dev.unstale.mapping.expression.Digest;
import java.util.List;
import java.util.stream.Stream;

/**
 * A digest of what a rule means. Caches store it across releases and sweep when it differs, so any
 * change to what goes into it costs every user a sweep.
 */
final class Fingerprint {
  private Fingerprint() {}

  static String of(String table, Definition rule) {
    List<String> parts =
        List.of(
            table,
            unordered(rule.prefixes().stream()),
            unordered(rule.actions().stream().map(ActionSpec::canonical)),
            unordered(rule.operations().stream().map(Operation::name)),
            unordered(rule.changed().stream().map(column -> column.text())),
            rule.when() == null ? "" : rule.when().syntax().canonical(),
            rule.lookup() == null ? "" : rule.lookup().canonical(),
            unordered(rule.globs().stream()),
            unordered(rule.reset().stream().map(ActionSpec::canonical)));
    return Digest.SHA256.of(join(parts)).substring(0, 16);
  }

  /** Each part goes with its length, so that no two lists give one text. */
  static String join(List<String> parts) {
    var joined = new StringBuilder();
    parts.forEach(part -> joined.append(part.length()).append(':').append(part));
    return joined.toString();
  }

  private static String unordered(Stream<String> parts) {
    return join(parts.distinct().sorted().toList());
  }
}
