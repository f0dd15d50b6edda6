package dev.unstale.source.mysql;

import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import dev.unstale.mapping.expression.Literals;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Converts between a row's text and what the driver takes and gives, for lookups. */
final class JdbcValues {
  private JdbcValues() {}

  static SqlType typeOf(ResultSetMetaData result, int index) throws SQLException {
    String name = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    boolean flag =
        name.equals("boolean") || (name.equals("bit") && result.getPrecision(index) == 1);
    return SqlType.of(
        flag
            ? Kind.BOOLEAN
            : ColumnInfo.kindOf(name.replace(" unsigned", ""), name.endsWith(" unsigned")));
  }

  static void bind(PreparedStatement statement, int index, @Nullable String text, SqlType type)
      throws SQLException {
    statement.setObject(index, text == null ? null : value(text, type.kind()));
  }

  private static Object value(String text, Kind kind) {
    return switch (kind) {
      // As text, a large number would be compared as a double.
      case SMALLINT, INTEGER, BIGINT, DECIMAL -> new BigDecimal(text);
      case BOOLEAN -> text.equals("t");
      case BYTES -> HexFormat.of().parseHex(text, 2, text.length());
      case TIMESTAMPTZ -> text.replace("+00", "");
      default -> text;
    };
  }

  static @Nullable String print(ResultSet row, int index, SqlType type) throws SQLException {
    if (type.kind() == Kind.BYTES) {
      byte[] bytes = row.getBytes(index);
      return bytes == null ? null : "\\x" + HexFormat.of().formatHex(bytes);
    }
    String text = row.getString(index);
    if (text == null) {
      return null;
    }
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT ->
          text.startsWith("b'")
              ? Long.toUnsignedString(row.getLong(index))
              : new BigDecimal(text).toPlainString();
      case DECIMAL -> new BigDecimal(text).toPlainString();
      case BOOLEAN ->
          switch (row.getInt(index)) {
            case 0 -> "f";
            case 1 -> "t";
            default -> text;
          };
      case REAL, DOUBLE -> Literals.read(text, type);
      case TIME -> withoutZeros(text);
      case TIMESTAMP, TIMESTAMPTZ ->
          text.startsWith("0000-00-00")
              ? null
              : withoutZeros(text) + (type.kind() == Kind.TIMESTAMPTZ ? "+00" : "");
      default -> text;
    };
  }

  private static String withoutZeros(String time) {
    return time.contains(".") ? time.replaceFirst("\\.?0*$", "") : time;
  }
}
