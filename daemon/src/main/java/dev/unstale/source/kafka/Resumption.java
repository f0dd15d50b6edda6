package dev.unstale.source.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Where a generation starts in every partition, as its first member decides.
 *
 * @param gap why changes before that are missing, if any are
 */
record Resumption(Offsets start, Optional<String> gap) {
  /**
   * The group's offsets hold, but never beyond what the cache vouches for.
   *
   * @param vouched one for each shard of the cache, or none if every rule is being swept anyway
   * @param begins the first offset of every partition that there is
   */
  static Resumption of(
      List<Offsets> vouched,
      Map<TopicPartition, OffsetAndMetadata> committed,
      Offsets begins,
      Offsets ends) {
    Set<Part> parts = begins.next().keySet();
    String gap =
        vouched.stream().allMatch(shard -> parts.containsAll(shard.next().keySet()))
            ? null
            : "a topic was deleted";
    Map<Part, Long> start = new HashMap<>();
    for (Part part : parts) {
      long begin = begins.at(part);
      long from = vouched.stream().mapToLong(shard -> shard.at(part)).min().orElse(ends.at(part));
      if (from < begin || from > ends.at(part)) {
        gap = "a partition no longer holds the offset that the cache's checkpoint names";
        from = begin;
      }
      OffsetAndMetadata group = committed.get(part.inKafka());
      start.put(
          part, group == null || group.offset() < begin ? from : Math.min(from, group.offset()));
    }
    return new Resumption(new Offsets(start), Optional.ofNullable(gap));
  }
}
