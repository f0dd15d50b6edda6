package dev.unstale.source.kafka;

import static java.util.Objects.requireNonNull;

import dev.unstale.source.Capture;
import dev.unstale.source.CapturedTable;
import dev.unstale.source.Upstream;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The latest reading of the catalog, which the main thread and the reader share. It covers every
 * table that a catalog has been asked for, since the running rules may use any of them.
 */
final class Tables {
  private final Upstream upstream;
  private final String prefix;
  private final Set<String> wanted = new HashSet<>();
  private final Set<List<String>> askedAbout = new HashSet<>();
  private volatile @Nullable Capture capture;
  private volatile boolean otherShards;

  Tables(Upstream upstream, String prefix) {
    this.upstream = upstream;
    this.prefix = prefix;
  }

  synchronized Capture read(Set<String> tables, @Nullable String role) {
    wanted.addAll(tables);
    Capture next = upstream.capture(wanted, role);
    capture = next;
    return next;
  }

  Capture capture() {
    return requireNonNull(capture);
  }

  /** The topics can be ahead of the last reading: a partition of a table may be seconds old. */
  synchronized CapturedTable find(String schema, String name) {
    if (capture().table(schema, name).isEmpty() && askedAbout.add(List.of(schema, name))) {
      read(Set.of(), null);
    }
    return capture().table(schema, name).orElse(CapturedTable.unmapped("0"));
  }

  /** The table that a topic is named after, if it is named as Debezium does by default. */
  Optional<CapturedTable> ofTopic(String topic) {
    String[] names = topic.substring(prefix.length()).split("\\.", -1);
    return names.length == 3 ? capture().table(names[1], names[2]) : Optional.empty();
  }

  /** Whether a connector of this name reads the catalog's own database, and not another shard. */
  boolean isOwn(String connector) {
    if (!connector.equals(prefix)) {
      otherShards = true;
    }
    return connector.equals(prefix);
  }

  boolean hasOtherShards() {
    return otherShards;
  }
}
