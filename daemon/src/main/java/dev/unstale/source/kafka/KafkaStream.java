package dev.unstale.source.kafka;

import dev.unstale.source.ChangeStream;
import dev.unstale.source.Position;
import dev.unstale.source.SourceException;
import dev.unstale.source.Upstream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The changes in one generation's partitions. The main thread controls it and the member's thread
 * feeds it. A heartbeat is a look at where the partitions end, and is heard when they are read that
 * far.
 */
final class KafkaStream implements ChangeStream {
  private static final int BEATS_PER_CHECK = 5;

  private final Brokers brokers;
  private final Upstream upstream;
  private final CompletableFuture<Void> ended;
  private final List<Part> parts;
  private final Offsets start;
  private final Records records;
  private final Supplier<String> binding;
  private final Deque<KafkaFuture<Offsets>> unheard = new ArrayDeque<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable Offsets confirmed;
  private @Nullable Offsets committed;
  private long beats;
  private long heard;
  private long skewMicros;

  /**
   * The position names {@code parts}, which are read, and any others of {@code start} unchanged.
   *
   * @param binding the cache that the group's offsets are recorded to belong to
   */
  KafkaStream(
      Brokers brokers,
      Upstream upstream,
      CompletableFuture<Void> ended,
      List<Part> parts,
      Offsets start,
      Records records,
      Supplier<String> binding) {
    this.brokers = brokers;
    this.upstream = upstream;
    this.ended = ended;
    this.parts = parts;
    this.start = start;
    this.records = records;
    this.binding = binding;
  }

  void startOn(Consumer<?, ?> consumer) {
    parts.forEach(part -> consumer.seek(part.inKafka(), start.at(part)));
    consumer.resume(parts.stream().map(Part::inKafka).toList());
  }

  void deliver(ConsumerRecords<ByteBuffer, ByteBuffer> polled) {
    if (!closed.isDone()) {
      records.deliver(polled);
    }
  }

  /** Goes on past the damaged record that a poll failed on, or throws any other failure. */
  void recover(KafkaException failure, Consumer<?, ?> consumer) {
    // The consumer names the partition nowhere but in its message.
    String message = String.valueOf(failure.getMessage());
    TopicPartition partition =
        parts.stream()
            .map(Part::inKafka)
            .filter(
                each -> message.contains("next record from " + each + ". If needed, please seek"))
            .findAny()
            .orElseThrow(() -> failure);
    long offset = consumer.position(partition);
    records.skip(partition, offset);
    consumer.seek(partition, offset + 1);
  }

  Optional<Map<TopicPartition, OffsetAndMetadata>> newlyConfirmed() {
    Offsets latest = confirmed;
    boolean same = Objects.equals(latest, committed);
    committed = latest;
    return same ? Optional.empty() : confirmed();
  }

  Optional<Map<TopicPartition, OffsetAndMetadata>> confirmed() {
    return Optional.ofNullable(confirmed)
        .map(
            offsets ->
                parts.stream()
                    .collect(
                        Collectors.toMap(
                            Part::inKafka,
                            part -> new OffsetAndMetadata(offsets.at(part), binding.get()))));
  }

  void awaitClosed(Duration limit) {
    closed.copy().completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  @Override
  public Position start() {
    return start;
  }

  @Override
  public long beat() {
    skewMicros = upstream.beat();
    if (++beats % BEATS_PER_CHECK == 0) {
      // The consumer would read on in a new topic of the same name, from the old one's offset.
      Map<String, String> ids = brokers.topicIds();
      if (!parts.stream().allMatch(part -> part.topicId().equals(ids.get(part.topic())))) {
        throw new SourceException("a topic was deleted");
      }
    }
    unheard.add(brokers.offsets(parts, OffsetSpec.latest()));
    return beats;
  }

  @Override
  public long lastHeard() {
    while (!unheard.isEmpty() && unheard.element().isDone()) {
      // A partition without a leader holds up its heartbeats, but not the other partitions.
      boolean answered = !unheard.element().isCompletedExceptionally();
      if (answered && !records.position().hasReached(Brokers.get(unheard.element()))) {
        break;
      }
      unheard.remove();
      heard = answered ? beats - unheard.size() : heard;
    }
    return heard;
  }

  @Override
  public Duration relayedAgo(long nowMicros) {
    return Duration.ofMillis(Math.max(0, nowMicros - records.newestCommitMicros()) / 1000);
  }

  @Override
  public CompletableFuture<Void> failure() {
    return ended;
  }

  @Override
  public long clockSkewMicros() {
    return skewMicros;
  }

  @Override
  public void confirm(Position position) {
    confirmed = (Offsets) position;
  }

  @Override
  public void close() {
    closed.complete(null);
  }
}
