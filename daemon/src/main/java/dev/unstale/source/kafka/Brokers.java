package dev.unstale.source.kafka;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicListing;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/** The cluster, as far as it holds the topics of one prefix and the group that reads them. */
final class Brokers implements AutoCloseable {
  private final ClientSettings settings;
  private final String prefix;
  private final Pattern topics;
  private final Admin admin;
  private volatile @Nullable Member member;

  Brokers(ClientSettings settings, String prefix) {
    this.settings = settings;
    this.prefix = prefix;
    // MySQL's DDL goes to the topic that is the prefix itself.
    this.topics = Pattern.compile(Pattern.quote(prefix) + "(\\..+)?");
    this.admin = Failures.making(() -> Admin.create(settings.ofAdmin()));
  }

  String prefix() {
    return prefix;
  }

  String group() {
    return settings.group();
  }

  String servers() {
    return settings.servers();
  }

  String clusterId() {
    return get(admin.describeCluster().clusterId());
  }

  /** Each topic's id, which tells it from an earlier one of its name. */
  Map<String, String> topicIds() {
    return get(admin.listTopics().listings()).stream()
        .filter(topic -> topics.matcher(topic.name()).matches())
        .collect(Collectors.toMap(TopicListing::name, topic -> topic.topicId().toString()));
  }

  List<Part> parts() {
    return get(admin.describeTopics(topicIds().keySet()).allTopicNames()).values().stream()
        .flatMap(
            topic ->
                topic.partitions().stream()
                    .map(
                        each ->
                            new Part(topic.name(), topic.topicId().toString(), each.partition())))
        .toList();
  }

  KafkaFuture<Offsets> offsets(Collection<Part> parts, OffsetSpec which) {
    return admin
        .listOffsets(parts.stream().collect(Collectors.toMap(Part::inKafka, part -> which)))
        .all()
        .thenApply(
            found -> Offsets.of(parts, part -> requireNonNull(found.get(part.inKafka())).offset()));
  }

  /** The topics that may drop a record once its key has a later one. */
  Set<String> compacted(Collection<Part> parts) {
    List<ConfigResource> resources =
        parts.stream()
            .map(part -> new ConfigResource(ConfigResource.Type.TOPIC, part.topic()))
            .distinct()
            .toList();
    Set<String> compacted = new HashSet<>();
    admin
        .describeConfigs(resources)
        .values()
        .forEach(
            (topic, settings) -> {
              // Where the ACL hides the policy, the worst is assumed.
              if (getUnless(settings, AuthorizationException.class)
                  .map(found -> found.get("cleanup.policy").value().contains("compact"))
                  .orElse(true)) {
                compacted.add(topic.name());
              }
            });
    return compacted;
  }

  Map<TopicPartition, OffsetAndMetadata> committed() {
    return getUnless(
            admin.listConsumerGroupOffsets(group()).partitionsToOffsetAndMetadata(),
            GroupIdNotFoundException.class)
        .orElse(Map.of());
  }

  /** Returns whether there was such a group. */
  boolean deleteGroup() {
    return getUnless(
            admin.deleteConsumerGroups(List.of(group())).all().thenApply(none -> true),
            GroupIdNotFoundException.class)
        .isPresent();
  }

  Consumer<ByteBuffer, ByteBuffer> consumer(Map<String, Object> more) {
    Map<String, Object> all = settings.ofConsumer();
    all.putAll(more);
    return Failures.making(
        () -> new KafkaConsumer<>(all, new ByteBufferDeserializer(), new ByteBufferDeserializer()));
  }

  /** Joins the group, unless this daemon is in it already. */
  Member member() {
    Member joined = member == null ? new Member(this, topics) : member;
    member = joined;
    return joined;
  }

  /** Whether this daemon is the group's first member, or may become that. */
  boolean isFirst() {
    Member joined = member;
    return joined == null || joined.isFirst();
  }

  static <T> T get(KafkaFuture<T> answer) {
    return getUnless(answer, null).orElseThrow();
  }

  private static <T> Optional<T> getUnless(KafkaFuture<T> answer, @Nullable Class<?> expected) {
    try {
      return Optional.of(answer.toCompletionStage().toCompletableFuture().join());
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      if (expected != null && expected.isInstance(cause)) {
        return Optional.empty();
      }
      throw Failures.translate(cause);
    }
  }

  /** Also leaves the group, so that the others take this daemon's partitions at once. */
  @Override
  public void close() {
    if (member != null) {
      member.close();
    }
    admin.close(Duration.ZERO);
  }
}
