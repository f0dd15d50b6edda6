package dev.unstale.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unstale.mapping.Action;
import io.lettuce.core.cluster.SlotHash;
import org.jspecify.annotations.Nullable;

/** The names of the keys that the daemon keeps for itself. */
final class OwnKeys {
  /** Every daemon's own keys start with this, and no sweep touches them. */
  static final String ROOT = "unstale:";

  private final String prefix;
  private final String holdingPrefix;

  OwnKeys(String name) {
    this.prefix = ROOT + name + ":";
    this.holdingPrefix = prefix + "purging:";
  }

  String epoch() {
    return prefix + "epoch";
  }

  byte[] mark() {
    return (prefix + "fresh").getBytes(UTF_8);
  }

  /** Where the members of a generation say how long they vouch for the mark. */
  byte[] votes(String generation) {
    return (prefix + "votes:" + hashTag(SlotHash.getSlot(mark())) + generation).getBytes(UTF_8);
  }

  String probe(Action.Kind kind) {
    return prefix + "probe:" + kind;
  }

  byte[] checkpoint(Shard shard) {
    return (prefix + "checkpoint:" + hashTag(shard.slot())).getBytes(UTF_8);
  }

  /** Where a tag set's members wait between the first and the last pass of a purge. */
  byte[] holding(String tag) {
    return (holdingPrefix + hashTag(SlotHash.getSlot(tag.getBytes(UTF_8))) + tag).getBytes(UTF_8);
  }

  /** The tag set behind a holding set, or null for any other key. */
  @Nullable String tagOf(String key) {
    return key.startsWith(holdingPrefix) ? key.substring(key.indexOf('}') + 1) : null;
  }

  private static String hashTag(int slot) {
    return "{" + Slots.NUMBERS[slot] + "}";
  }

  /** For each cluster slot, the lowest positive number that hashes to it. */
  private static final class Slots {
    static final int[] NUMBERS = new int[SlotHash.SLOT_COUNT];

    static {
      for (int number = 1, found = 0; found < NUMBERS.length; number++) {
        int slot = SlotHash.getSlot(Integer.toString(number));
        if (NUMBERS[slot] == 0) {
          NUMBERS[slot] = number;
          found++;
        }
      }
    }
  }
}
