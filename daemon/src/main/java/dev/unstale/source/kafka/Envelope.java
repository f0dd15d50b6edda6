package dev.unstale.source.kafka;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One Debezium record, parsed. What says how to read it is kept as text. Of every other value only
 * the place is kept, as a hole for a {@link Stencil}, so all here holds for the records that match.
 */
final class Envelope {
  /** Stands for the hole of a value that the record does not have. */
  static final int NONE = -1;

  private static final Set<String> OF_SOURCE =
      Set.of("version", "connector", "name", "db", "schema", "table", "snapshot");

  private final List<Integer> bounds = new ArrayList<>();
  private final Map<String, Integer> holesByName = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, List<String>> columns = new HashMap<>();
  private final Map<String, JsonNode> columnSchemas = new HashMap<>();
  private final Set<String> members = new HashSet<>();
  private final int from;

  /** Throws IOException if it is not one JSON object. */
  Envelope(byte[] bytes, int from, int to) throws IOException {
    this.from = from;
    // Jackson would take some other starts for UTF-16, in which it counts no bytes.
    require(bytes[from] == '{' && bytes[from + 1] != 0);
    try (JsonParser parser = JsonText.MAPPER.createParser(bytes, from, to - from)) {
      parser.nextToken();
      readObject(parser, true);
      require(parser.nextToken() == null);
    }
  }

  private static void require(boolean wellFormed) throws IOException {
    if (!wellFormed) {
      throw new IOException("not an envelope");
    }
  }

  private void readObject(JsonParser parser, boolean outermost) throws IOException {
    require(parser.isExpectedStartObjectToken());
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      if (outermost && name.equals("schema")) {
        readSchema(parser.readValueAsTree());
      } else if (outermost && name.equals("payload")) {
        members.add(name);
        if (token != JsonToken.VALUE_NULL) {
          readObject(parser, false);
        }
      } else {
        members.add(name);
        readMember(parser, name);
      }
    }
  }

  private void readMember(JsonParser parser, String name) throws IOException {
    switch (name) {
      case "before", "after" -> readRow(parser, name);
      case "source" -> readSource(parser);
      case "op", "status" -> readText(parser, name);
      default -> {
        if (!parser.hasToken(JsonToken.VALUE_NULL)) {
          cut(parser, name);
        }
      }
    }
  }

  private void readSchema(JsonNode schema) {
    for (JsonNode member : schema.path("fields")) {
      if (member.path("field").asText().equals("after")) {
        member.path("fields").forEach(each -> columnSchemas.put(each.path("field").asText(), each));
      }
    }
  }

  private void readRow(JsonParser parser, String row) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return;
    }
    require(parser.isExpectedStartObjectToken());
    List<String> names = new ArrayList<>();
    columns.put(row, names);
    holesByName.put(row, bounds.size() / 2);
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      names.add(name);
      parser.nextToken();
      cut(parser, "");
    }
  }

  private void readSource(JsonParser parser) throws IOException {
    require(parser.isExpectedStartObjectToken());
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (OF_SOURCE.contains(name) || parser.hasToken(JsonToken.VALUE_NULL)) {
        readText(parser, "source." + name);
      } else {
        cut(parser, "source." + name);
      }
    }
  }

  private void readText(JsonParser parser, String name) throws IOException {
    texts.put(name, parser.hasToken(JsonToken.VALUE_STRING) ? parser.getText() : "");
    parser.skipChildren();
  }

  private void cut(JsonParser parser, String name) throws IOException {
    int start = from + (int) parser.currentTokenLocation().getByteOffset();
    boolean word =
        parser.currentToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_STRING);
    parser.skipChildren().finishToken();
    holesByName.put(name, bounds.size() / 2);
    bounds.add(start);
    bounds.add(
        word
            ? start + parser.getTextLength()
            : from + (int) parser.currentLocation().getByteOffset());
  }

  /** Two numbers a hole: where it starts and where it ends. */
  int[] holes() {
    return bounds.stream().mapToInt(Integer::intValue).toArray();
  }

  /** The number of a member's hole, such as {@code source.txId}, or of a row's first. */
  int hole(String name) {
    return holesByName.getOrDefault(name, NONE);
  }

  /**
   * A member that says how to read the record, such as {@code source.table}. Empty if it is null.
   */
  String text(String name) {
    return texts.getOrDefault(name, "");
  }

  /** Throws IOException if its two rows have different ones. */
  List<String> columns() throws IOException {
    require(Set.copyOf(columns.values()).size() <= 1);
    return columns.values().stream().findAny().orElse(List.of());
  }

  /** A missing node if the record has no schema. */
  JsonNode schemaOf(String column) {
    return columnSchemas.getOrDefault(column, JsonText.MAPPER.missingNode());
  }

  /**
   * Whether it is a snapshot's, a heartbeat, the bound of a transaction, or a wrapped tombstone.
   */
  boolean isSkipped() {
    return text("op").equals("r")
        || !Set.of("", "false").contains(text("source.snapshot"))
        || (text("op").isEmpty() && Set.of("BEGIN", "END").contains(text("status")))
        || (!members.isEmpty() && Set.of("payload", "ts_ms").containsAll(members));
  }

  /**
   * Whether the converter writes a column's default in place of NULL. It shows, because it then
   * does the same to the source's {@code snapshot}, which Debezium leaves null while it streams.
   */
  boolean hasDefaultsForNulls() {
    return text("source.snapshot").equals("false");
  }
}
