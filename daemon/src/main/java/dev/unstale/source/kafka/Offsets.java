package dev.unstale.source.kafka;

import dev.unstale.source.Position;
import java.util.Collection;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** For each partition, the offset to read next. One that is not named has not been read at all. */
record Offsets(Map<Part, Long> next) implements Position {
  private static final String LABEL = "offsets";

  Offsets {
    next = Map.copyOf(next);
  }

  static Offsets of(Collection<Part> parts, ToLongFunction<Part> offset) {
    return new Offsets(parts.stream().collect(Collectors.toMap(part -> part, offset::applyAsLong)));
  }

  /** Reads one text, or those of several members with spaces between. The furthest counts. */
  static Offsets parse(String text) {
    return new Offsets(
        Pattern.compile("(\\S+)=(\\d+)")
            .matcher(text)
            .results()
            .collect(
                Collectors.toMap(
                    entry -> Part.parse(entry.group(1)),
                    entry -> Long.valueOf(entry.group(2)),
                    Math::max)));
  }

  long at(Part part) {
    return next.getOrDefault(part, 0L);
  }

  boolean hasReached(Offsets ends) {
    return ends.next.entrySet().stream().allMatch(end -> at(end.getKey()) >= end.getValue());
  }

  @Override
  public String text() {
    StringJoiner text = new StringJoiner(" ").add(LABEL);
    next.forEach((part, offset) -> text.add(part + "=" + offset));
    return text.toString();
  }
}
