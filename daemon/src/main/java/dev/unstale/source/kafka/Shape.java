package dev.unstale.source.kafka;

import dev.unstale.source.CapturedTable;
import dev.unstale.source.LoggedTable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the records that match one {@link Stencil} have in common, joined to the catalog. */
final class Shape {
  /** What such a record is to the stream. */
  enum Kind {
    SKIPPED,
    /** Changes nothing, but shows how far the connector has come. */
    MESSAGE,
    /** A table's definition, as a connector writes it that is starting from no offset. */
    SCHEMA_SNAPSHOT,
    DDL,
    TRUNCATE,
    INSERT,
    UPDATE,
    DELETE
  }

  final Stencil stencil;
  final Kind kind;
  final LoggedTable table;
  final String database;

  /** Whether the connector reads the catalog's own database. */
  final boolean own;

  /** The numbers of their holes, and for a row of its first. Any may be {@link Envelope#NONE}. */
  final int before;

  final int after;
  final int ddl;
  final int transactionId;
  final int micros;
  final int millis;

  /** Null for a column that the catalog does not have. */
  final @Nullable Field[] fields;

  /** The columns whose old values are true, or null if all are. */
  final @Nullable BitSet identity;

  final boolean defaultsForNulls;

  /** Whether any value may have a second reading. */
  final boolean doubtful;

  /** Throws IOException if the envelope is none of Debezium's. */
  Shape(Envelope envelope, Stencil stencil, Tables tables) throws IOException {
    this.stencil = stencil;
    this.kind = kindOf(envelope);
    this.own = kind != Kind.SKIPPED && tables.isOwn(envelope.text("source.name"));
    this.database = envelope.text("source.db");
    this.before = envelope.hole("before");
    this.after = envelope.hole("after");
    this.ddl = envelope.hole("ddl");
    this.transactionId = own ? envelope.hole("source.txId") : Envelope.NONE;
    this.micros = envelope.hole("source.ts_us");
    this.millis = envelope.hole("source.ts_ms");
    this.defaultsForNulls = envelope.hasDefaultsForNulls();

    // MySQL has no schemas, and calls that level a database.
    String schema =
        envelope.text("source.schema").isEmpty() ? database : envelope.text("source.schema");
    String name = envelope.text("source.table");
    boolean ofTable = kind.compareTo(Kind.TRUNCATE) >= 0;
    if (ofTable && name.isEmpty()) {
      throw new IOException("no table");
    }
    CapturedTable captured = ofTable ? tables.find(schema, name) : CapturedTable.unmapped("");
    this.table = new LoggedTable(captured.id(), envelope.columns());
    this.fields =
        table.columns().stream()
            .map(captured.columns()::get)
            .map(
                column ->
                    column == null
                        ? null
                        : new Field(schema + "." + name, column, envelope.schemaOf(column.name())))
            .toArray(Field[]::new);
    this.identity =
        captured.identity() == null ? null : flags(table.columns(), captured.identity());
    this.doubtful =
        defaultsForNulls || captured.columns().values().stream().anyMatch(Field::canBeRotated);
  }

  private static Kind kindOf(Envelope envelope) throws IOException {
    if (envelope.isSkipped()) {
      return envelope.hole("ddl") == Envelope.NONE ? Kind.SKIPPED : Kind.SCHEMA_SNAPSHOT;
    }
    return switch (envelope.text("op")) {
      case "c" -> Kind.INSERT;
      case "u" -> Kind.UPDATE;
      case "d" -> Kind.DELETE;
      case "t" -> Kind.TRUNCATE;
      case "m" -> Kind.MESSAGE;
      default -> {
        if (envelope.hole("ddl") == Envelope.NONE) {
          throw new IOException("no operation");
        }
        yield Kind.DDL;
      }
    };
  }

  private static BitSet flags(List<String> columns, Set<String> flagged) {
    BitSet bits = new BitSet();
    IntStream.range(0, columns.size())
        .filter(i -> flagged.contains(columns.get(i)))
        .forEach(bits::set);
    return bits;
  }
}
