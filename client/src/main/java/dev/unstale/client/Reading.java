package dev.unstale.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the cache has for a key.
 *
 * @param name the key with its generations, or null while one of its counters is missing
 */
record Reading(@Nullable String name, @Nullable Entry entry, State state) {
  static final Reading UNNAMED = new Reading(null, null, State.VALID);

  /** What the entry's tags and tag sets say of it. */
  enum State {
    VALID,
    STAMPED,
    /**
     * A tag set lacks it. That set may have been evicted, and then no purge would find the entry.
     */
    PURGED,
    /** Its stamps have not been read. */
    UNCHECKED
  }

  /**
   * Judges an entry by the stamps at hand. One that is null may have been evicted, and counts as
   * new.
   */
  static Reading of(
      String name, @Nullable Entry entry, String epochKey, Map<String, byte @Nullable []> stamps) {
    if (entry == null || entry.tags().isEmpty()) {
      return new Reading(name, entry, State.VALID);
    }
    State state = State.VALID;
    for (int i = -1; i < entry.tags().size(); i++) {
      String key = i < 0 ? epochKey : entry.tags().get(i);
      if (!stamps.containsKey(key)) {
        state = State.UNCHECKED;
      } else if (!(millis(stamps.get(key)) <= (double) entry.began())) {
        return new Reading(name, entry, State.STAMPED);
      }
    }
    return new Reading(name, entry, state);
  }

  /** What {@code read.lua} has answered. */
  static List<Reading> ofScripts(List<List<Object>> replies, boolean stampsChecked) {
    List<Reading> readings = new ArrayList<>();
    for (List<Object> reply : replies) {
      byte[] states = (byte[]) reply.get(2);
      for (int i = 0; i < states.length; i++) {
        String name = new String((byte[]) ((List<?>) reply.get(0)).get(i), UTF_8);
        Entry entry = Entry.parse((byte[]) ((List<?>) reply.get(1)).get(i));
        boolean checked = stampsChecked || entry == null || entry.tags().isEmpty();
        readings.add(
            switch (states[i]) {
              case 'C' -> UNNAMED;
              case 'S' -> new Reading(name, entry, State.STAMPED);
              case 'P' -> new Reading(name, entry, State.PURGED);
              default -> new Reading(name, entry, checked ? State.VALID : State.UNCHECKED);
            });
      }
    }
    return readings;
  }

  private static double millis(byte @Nullable [] stamp) {
    try {
      return stamp == null ? Double.NaN : Double.parseDouble(new String(stamp, UTF_8));
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
