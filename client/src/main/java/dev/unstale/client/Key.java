package dev.unstale.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a value is cached, and what invalidates it besides an {@code unlink} of that key.
 *
 * <pre>{@code
 * Key.of("product:7").version(3)                                      // product:7:v3
 * Key.of("list:1:g").generation("gen:category:1").then(":page:2")     // list:1:g1767…:page:2
 * Key.of("page:home").tag("stamp:category:1")
 * }</pre>
 */
public final class Key {
  static final int MAX_TAGS = 1000;

  /** One more than the counters, whose values go between them. */
  private final List<String> pieces;

  private final List<String> counters;
  private final List<String> tags;
  private final List<String> tagSets;

  private Key(List<String> pieces, List<String> counters, List<String> tags, List<String> tagSets) {
    this.pieces = pieces;
    this.counters = counters;
    this.tags = tags;
    this.tagSets = tagSets;
  }

  public static Key of(String name) {
    return new Key(List.of(name), List.of(), List.of(), List.of());
  }

  /** Appends text. */
  public Key then(String text) {
    int last = pieces.size() - 1;
    return new Key(plus(pieces.subList(0, last), pieces.get(last) + text), counters, tags, tagSets);
  }

  /** Appends {@code :v} and a row's version, as the template {@code …:v${version}} does. */
  public Key version(long version) {
    return then(":v" + version);
  }

  /** Appends the current value of a counter that a rule raises with {@code incr}. */
  public Key generation(String counter) {
    return new Key(plus(pieces, ""), plus(counters, counter), tags, tagSets);
  }

  /** Adds the key of a {@code stamp}. An entry whose load began before that stamp is a miss. */
  public Key tag(String stamp) {
    List<String> more = plus(tags, stamp);
    if (!areFit(more)) {
      throw new IllegalArgumentException(
          "a key may have " + MAX_TAGS + " tags, and none with a line break");
    }
    return new Key(pieces, counters, more, tagSets);
  }

  /** Makes the entry a member of a tag set, which a rule empties with {@code purge}. */
  public Key in(String tagSet) {
    return new Key(pieces, counters, tags, plus(tagSets, tagSet));
  }

  /** Whether an entry can hold these tags. */
  static boolean areFit(List<String> tags) {
    for (String tag : tags) {
      if (tag.indexOf('\n') >= 0) {
        return false;
      }
    }
    return tags.size() <= MAX_TAGS;
  }

  /** The key with its counters' values, or null if one is missing. */
  @Nullable String name(Map<String, byte @Nullable []> generations) {
    StringBuilder name = new StringBuilder(pieces.get(0));
    for (int i = 0; i < counters.size(); i++) {
      byte[] generation = generations.get(counters.get(i));
      if (generation == null) {
        return null;
      }
      name.append(new String(generation, UTF_8)).append(pieces.get(i + 1));
    }
    return name.toString();
  }

  private static List<String> plus(List<String> list, String item) {
    String[] items = list.toArray(new String[list.size() + 1]);
    items[list.size()] = item;
    return List.of(items);
  }

  List<String> pieces() {
    return pieces;
  }

  List<String> counters() {
    return counters;
  }

  List<String> tags() {
    return tags;
  }

  List<String> tagSets() {
    return tagSets;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that
        && pieces.equals(that.pieces)
        && counters.equals(that.counters)
        && tags.equals(that.tags)
        && tagSets.equals(that.tagSets);
  }

  @Override
  public int hashCode() {
    return 31 * pieces.hashCode() + counters.hashCode();
  }

  @Override
  public String toString() {
    return String.join("…", pieces);
  }
}
