package dev.unstale.source.kafka;

import static java.util.Objects.requireNonNull;

import dev.unstale.source.ChangeListener;
import dev.unstale.source.ChangeLog;
import dev.unstale.source.ChangeStream;
import dev.unstale.source.Received;
import dev.unstale.source.Seat;
import dev.unstale.source.SourceException;
import dev.unstale.source.Transaction;
import dev.unstale.source.Upstream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** The topics and the consumer group of one name. Its offsets' metadata records the cache. */
final class KafkaLog implements ChangeLog {
  private final Brokers brokers;
  private final Upstream upstream;
  private final Tables tables;
  private Member.@Nullable Generation generation;
  private volatile @Nullable String cache;

  KafkaLog(Brokers brokers, Upstream upstream, Tables tables) {
    this.brokers = brokers;
    this.upstream = upstream;
    this.tables = tables;
  }

  /** Kafka discards records by age or size, whoever reads them, and any number may read. */
  @Override
  public State state() {
    return new State(boundCache().isPresent(), false);
  }

  @Override
  public Optional<Seat> seat() {
    generation = brokers.member().generation().orElse(null);
    return Optional.ofNullable(generation).map(current -> current.seat);
  }

  boolean wasRebalanced() {
    return generation != null && generation.superseded;
  }

  @Override
  public Predicate<String> reached() {
    throw new IllegalStateException("nobody can await a position on Kafka");
  }

  @Override
  public Transaction now() {
    return Received.now();
  }

  @Override
  public ChangeStream open(List<String> positions, ChangeListener listener) {
    Member.Generation current = requireNonNull(generation);
    List<Offsets> vouched = positions.stream().map(Offsets::parse).toList();
    List<Part> all = brokers.parts();
    List<Part> own =
        all.stream().filter(part -> current.partitions.contains(part.inKafka())).toList();
    if (own.size() < current.partitions.size()) {
      throw new SourceException("a topic was deleted");
    }
    Offsets start =
        current.seat.isFirst()
            ? decide(all, vouched, listener)
            : Offsets.of(
                own,
                part -> vouched.stream().mapToLong(shard -> shard.at(part)).min().orElseThrow());
    KafkaStream stream =
        new KafkaStream(
            brokers,
            upstream,
            current.ended,
            own,
            start,
            new Records(tables, listener, start, brokers.compacted(own)),
            () -> Objects.toString(cache, ""));
    current.stream = stream;
    return stream;
  }

  private Offsets decide(List<Part> all, List<Offsets> vouched, ChangeListener listener) {
    Resumption resumption =
        Resumption.of(
            vouched,
            brokers.committed(),
            Brokers.get(brokers.offsets(all, OffsetSpec.earliest())),
            Brokers.get(brokers.offsets(all, OffsetSpec.latest())));
    resumption.gap().ifPresent(cause -> listener.gap(cause, now()));
    return resumption.start();
  }

  @Override
  public ChangeStream tap(ChangeListener listener) {
    return new Tail(brokers, tables, listener);
  }

  /** Nothing is retained, so there is nothing to let go. */
  @Override
  public void letGo() {
    throw new IllegalStateException("Kafka retains nothing for a daemon");
  }

  @Override
  public Optional<String> boundCache() {
    if (cache == null) {
      cache =
          brokers.committed().values().stream()
              .filter(Objects::nonNull)
              .map(OffsetAndMetadata::metadata)
              .filter(metadata -> !metadata.isEmpty())
              .findFirst()
              .orElse("");
    }
    return Optional.ofNullable(cache).filter(bound -> !bound.isEmpty());
  }

  @Override
  public void bindTo(String bound) {
    cache = bound;
  }

  @Override
  public String unbindStatement() {
    return "unstale teardown";
  }

  /** The topics, the slot and the publication are the connector's. */
  @Override
  public void teardown(Consumer<String> dropped) {
    if (brokers.deleteGroup()) {
      dropped.accept("the consumer group " + brokers.group());
    }
  }
}
