package dev.unstale.plan;

import dev.unstale.mapping.Sweep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the sweep targets that match a key, in a time that does not grow with their number. */
public final class PatternIndex {
  private final Map<String, List<Sweep.Target>> byPrefix = new HashMap<>();
  private final int[] prefixLengths;

  public PatternIndex(Collection<Sweep.Target> targets) {
    targets.forEach(
        target ->
            byPrefix
                .computeIfAbsent(target.key().prefix(), prefix -> new ArrayList<>())
                .add(target));
    this.prefixLengths =
        byPrefix.keySet().stream().mapToInt(String::length).distinct().sorted().toArray();
  }

  /** The text that every matching key starts with. */
  public String commonPrefix() {
    return byPrefix.keySet().stream().reduce(PatternIndex::shared).orElse("");
  }

  private static String shared(String one, String other) {
    int[] points = one.codePoints().toArray();
    int length = Arrays.mismatch(points, other.codePoints().toArray());
    return length < 0 ? one : new String(points, 0, length);
  }

  public List<Sweep.Target> matching(String key) {
    List<Sweep.Target> found = new ArrayList<>();
    for (int i = 0; i < prefixLengths.length && prefixLengths[i] <= key.length(); i++) {
      for (Sweep.Target target :
          byPrefix.getOrDefault(key.substring(0, prefixLengths[i]), List.of())) {
        if (target.key().matches(key)) {
          found.add(target);
        }
      }
    }
    return found;
  }
}
