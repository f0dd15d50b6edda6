package dev.unstale.pipeline;

import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import dev.unstale.mapping.Operation;
import dev.unstale.mapping.RuleSpec;
import dev.unstale.source.Spot;
import java.lang.invoke.VarHandle;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The last keys that the cache has acknowledged, and the changes behind them. It holds hashes, so
 * it keeps no key alive and gives none away. An entry has no object of its own, which the collector
 * would have to move.
 *
 * <p>It is written after the first pass, off the reader's thread. A search takes no lock, so that
 * it cannot hold a writer up; it checks afterwards that what it read has not been overwritten.
 */
public final class History {
  static final int SIZE = 100_000;

  /**
   * A search leaves out this many of the oldest entries, which the writer may be about to reach.
   */
  private static final int MARGIN = 1;

  /** Entries hold indexes into these, as the collector visits each reference that is written. */
  private static final List<Action.Kind> KINDS = List.of(Action.Kind.values());

  private static final List<Operation> OPERATIONS = List.of(Operation.values());

  private final long[] hashes = new long[SIZE];
  private final long[] times = new long[SIZE];
  private final byte[] actions = new byte[SIZE];
  private final byte[] operations = new byte[SIZE];
  private final RuleSpec[] rules = new RuleSpec[SIZE];
  private final long[] offsets = new long[SIZE];

  /** Any spot in the part of the log that the offset is into. Neighbours share one. */
  private final Spot[] parts = new Spot[SIZE];

  private final AtomicLong written = new AtomicLong();
  private final Clock clock;
  private final Instant start;
  private @Nullable Spot part;

  /** One invalidation of a key. */
  public record Entry(
      Instant at, Action.Kind action, RuleSpec rule, Operation operation, String place) {}

  History(Clock clock) {
    this.clock = clock;
    this.start = Instant.ofEpochMilli(clock.millis());
  }

  /** Each command goes with the origin at its index. */
  synchronized void add(List<Command> commands, List<@Nullable Origin> origins) {
    long now = clock.millis();
    long next = written.get();
    for (int i = 0; i < commands.size(); i++) {
      Origin origin = origins.get(i);
      if (origin == null) {
        continue;
      }
      if (part == null || !part.part().equals(origin.position().part())) {
        part = origin.position();
      }
      int slot = (int) (next % SIZE);
      VarHandle.storeStoreFence();
      hashes[slot] = hash(commands.get(i).key());
      times[slot] = now;
      actions[slot] = (byte) KINDS.indexOf(commands.get(i).action().kind());
      operations[slot] = (byte) OPERATIONS.indexOf(origin.operation());
      rules[slot] = origin.rule();
      offsets[slot] = origin.position().offset();
      parts[slot] = part;
      written.setRelease(++next);
    }
  }

  /** The key's last invalidations, the newest first. */
  public List<Entry> find(String key, int limit) {
    long hash = hash(key);
    List<Entry> found = new ArrayList<>();
    long end = written.get();
    for (long n = end - 1; n >= oldest(end) && found.size() < limit; n--) {
      int slot = (int) (n % SIZE);
      if (hashes[slot] == hash) {
        Entry entry =
            new Entry(
                Instant.ofEpochMilli(times[slot]),
                KINDS.get(actions[slot]),
                rules[slot],
                OPERATIONS.get(operations[slot]),
                parts[slot].place(offsets[slot]));
        VarHandle.acquireFence();
        if (n >= oldest(written.get())) {
          found.add(entry);
        }
      }
    }
    return found;
  }

  /** It holds every invalidation after this time. */
  public Instant since() {
    long oldest = oldest(written.get());
    return oldest == 0 ? start : Instant.ofEpochMilli(times[(int) (oldest % SIZE)]);
  }

  private static long oldest(long written) {
    return Math.max(0, written - SIZE + MARGIN);
  }

  /** FNV-1a. String's own hash is too narrow: "c0" and "an" share one. */
  private static long hash(String key) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < key.length(); i++) {
      hash = (hash ^ key.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }
}
