package dev.unstale.pipeline;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unstale.mapping.SqlType;
import dev.unstale.plan.Refusal;
import dev.unstale.source.Identity;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the cache stores beside its position. The components' names are the stored format.
 *
 * @param cache the cache that the daemon's name was bound to
 * @param fresh the rules for which every change up to the position has been invalidated
 * @param owed the other rules that were being served
 * @param tables by the names that mappings give them
 */
record Checkpoint(
    int format,
    Identity database,
    String cache,
    Set<String> fresh,
    Set<String> owed,
    Map<String, TableMemory> tables) {
  static final int FORMAT = 1;

  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * A table as it last was.
   *
   * @param facts none while there is no such table
   * @param columns every column that it has had, so that a sweep stays narrow after one is dropped
   */
  record TableMemory(Map<String, String> facts, Map<String, SqlType> columns) {
    static final TableMemory NONE = new TableMemory(Map.of(), Map.of());
  }

  /** Nothing if the text is damaged, which costs a sweep. */
  static Optional<Checkpoint> parse(String text) {
    try {
      JsonNode tree = JSON.readTree(text);
      if (tree.path("format").asInt() > FORMAT) {
        throw new Refusal(
            "the cache's checkpoint was written by a later release of Unstale; upgrade, or run `unstale teardown`");
      }
      return tree.size() == Checkpoint.class.getRecordComponents().length
          ? Optional.of(JSON.treeToValue(tree, Checkpoint.class))
          : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  Checkpoint withoutDebts() {
    Set<String> served = new HashSet<>(fresh);
    served.addAll(owed);
    return new Checkpoint(format, database, cache, served, Set.of(), tables);
  }

  String text() {
    try {
      return JSON.writeValueAsString(this);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }
}
