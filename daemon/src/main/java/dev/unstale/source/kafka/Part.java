package dev.unstale.source.kafka;

import org.apache.kafka.common.TopicPartition;

/** A partition. The id tells its topic from an earlier one of the same name. */
record Part(String topic, String topicId, int partition) {
  static Part parse(String text) {
    String[] pieces = text.split("/", 3);
    return new Part(pieces[0], pieces[1], Integer.parseInt(pieces[2]));
  }

  TopicPartition inKafka() {
    return new TopicPartition(topic, partition);
  }

  @Override
  public String toString() {
    return topic + "/" + topicId + "/" + partition;
  }
}
