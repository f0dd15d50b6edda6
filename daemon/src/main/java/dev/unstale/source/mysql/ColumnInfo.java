package dev.unstale.source.mysql;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.SqlType;
import dev.unstale.mapping.SqlType.Kind;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column, as {@code information_schema} describes it.
 *
 * @param type the bare type, such as {@code int}
 * @param fullType as declared, such as {@code int(10) unsigned}
 * @param collation empty for all but text
 * @param fallback its default, as the server prints it
 */
record ColumnInfo(
    String name,
    String type,
    String fullType,
    String collation,
    boolean nullable,
    @Nullable String fallback) {
  private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");

  /** Those that Java knows by another name. MySQL's latin1 is really Windows' code page. */
  private static final Map<String, String> CHARSETS =
      Map.of(
          "utf8mb4",
          "UTF-8",
          "utf8mb3",
          "UTF-8",
          "latin1",
          "windows-1252",
          "ucs2",
          "UTF-16BE",
          "utf16",
          "UTF-16BE",
          "utf16le",
          "UTF-16LE",
          "utf32",
          "UTF-32BE",
          "ujis",
          "EUC-JP",
          "koi8r",
          "KOI8-R",
          "cp932",
          "windows-31j");

  Column asColumn() {
    return new Column(name, SqlType.of(kind()));
  }

  /** OTHER stands for a type whose values cannot be read from the binlog. */
  Kind kind() {
    if (fullType.startsWith("tinyint(1)") || fullType.equals("bit(1)")) {
      return Kind.BOOLEAN;
    }
    boolean unreadable =
        fullType.contains("COMPRESSED*/") || (!collation.isEmpty() && charset().isEmpty());
    return unreadable ? Kind.OTHER : kindOf(type, isUnsigned());
  }

  static Kind kindOf(String type, boolean unsigned) {
    return switch (type) {
      case "tinyint", "year" -> Kind.SMALLINT;
      case "smallint" -> unsigned ? Kind.INTEGER : Kind.SMALLINT;
      case "mediumint" -> Kind.INTEGER;
      case "int", "integer" -> unsigned ? Kind.BIGINT : Kind.INTEGER;
      case "bigint", "bit" -> Kind.BIGINT;
      case "decimal" -> Kind.DECIMAL;
      case "float" -> Kind.REAL;
      case "double" -> Kind.DOUBLE;
      case "char" -> Kind.CHAR;
      case "varchar", "tinytext", "text", "mediumtext", "longtext", "set" -> Kind.TEXT;
      case "enum" -> Kind.ENUM;
      case "uuid" -> Kind.UUID;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Kind.BYTES;
      case "date" -> Kind.DATE;
      case "time" -> Kind.TIME;
      case "datetime" -> Kind.TIMESTAMP;
      case "timestamp" -> Kind.TIMESTAMPTZ;
      case "json" -> Kind.JSONB;
      default -> Kind.OTHER;
    };
  }

  boolean isUnsigned() {
    return !hasLabels() && fullType.contains(" unsigned");
  }

  private boolean hasLabels() {
    return type.equals("enum") || type.equals("set");
  }

  Optional<Charset> charset() {
    String name = collation.split("_", 2)[0];
    return Optional.of(CHARSETS.getOrDefault(name, name))
        .filter(known -> !known.isEmpty() && Charset.isSupported(known))
        .map(Charset::forName);
  }

  /** Whether values that the server counts as equal also print alike. */
  boolean comparesExactly() {
    return collation.isEmpty() || collation.endsWith("_bin");
  }

  /** An enum's or a set's labels. None if the catalog has turned a character into a "?". */
  List<String> labels() {
    return fullType.contains("?")
        ? List.of()
        : LABEL
            .matcher(fullType)
            .results()
            .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
            .toList();
  }
}
