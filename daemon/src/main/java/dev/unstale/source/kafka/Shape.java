package dev.unstale.source.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.unstale.source.CapturedColumn;
import dev.unstale.source.CapturedTable;
import dev.unstale.source.LoggedTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What records have in common that are of one table, with the same columns and the same schema. */
final class Shape {
  private static final ObjectMapper JSON = new ObjectMapper(JsonCursor.JSON);

  private final byte[] origin;
  private final byte[] names;
  private byte[] schema;

  final LoggedTable table;

  /** Whether the connector reads the catalog's own database. */
  final boolean own;

  /** Whether the records name a table at all. */
  final boolean named;

  /** Null for a column that the catalog does not have. */
  final @Nullable Field[] fields;

  /** The columns whose old values are true, or null if all are. */
  final @Nullable BitSet identity;

  final boolean hasRotated;

  Shape(Envelope envelope, Tables tables) {
    this.origin = envelope.origin.join(envelope.bytes);
    this.names = envelope.names().join(envelope.bytes);
    this.schema = envelope.schema;
    this.own = tables.isOwn(envelope.source("name"));
    String name = envelope.source("table");
    // MySQL has no schemas, and calls that level a database.
    String space =
        envelope.source("schema").isEmpty() ? envelope.source("db") : envelope.source("schema");
    CapturedTable captured =
        name.isEmpty() ? CapturedTable.unmapped("0") : tables.find(space, name);
    List<String> columns =
        IntStream.range(0, envelope.names().size())
            .mapToObj(i -> envelope.string(envelope.names(), i))
            .toList();
    Map<String, JsonNode> schemas = columnSchemas(schema);
    this.table = new LoggedTable(captured.id(), columns);
    this.named = !name.isEmpty();
    this.fields = new Field[columns.size()];
    Set<String> logged = captured.identity();
    BitSet bits = new BitSet();
    for (int i = 0; i < fields.length; i++) {
      CapturedColumn column = captured.columns().get(columns.get(i));
      if (column != null) {
        fields[i] =
            new Field(
                space + "." + name,
                column,
                schemas.getOrDefault(column.name(), MissingNode.getInstance()));
        bits.set(i, logged != null && logged.contains(column.name()));
      }
    }
    this.identity = logged == null ? null : bits;
    this.hasRotated = Stream.of(fields).anyMatch(field -> field != null && field.canBeRotated());
  }

  private static Map<String, JsonNode> columnSchemas(byte[] schema) {
    Map<String, JsonNode> columns = new HashMap<>();
    try {
      for (JsonNode member : JSON.readTree(schema).path("fields")) {
        if (member.path("field").asText().equals("after")) {
          member.path("fields").forEach(each -> columns.put(each.path("field").asText(), each));
        }
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("malformed", e);
    }
    return columns;
  }

  /** The same for records that {@link #fits} would not tell apart. */
  static List<ByteBuffer> keyOf(Envelope envelope) {
    return Stream.of(
            envelope.origin.join(envelope.bytes),
            envelope.names().join(envelope.bytes),
            envelope.schema)
        .map(ByteBuffer::wrap)
        .toList();
  }

  boolean fits(Envelope envelope) {
    if (!Arrays.equals(schema, envelope.schema)) {
      return false;
    }
    // The next comparison then ends at the references.
    schema = envelope.schema;
    return envelope.origin.joinTo(origin, envelope.bytes) && envelope.hasNames(names);
  }
}
