package dev.unstale.source.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A statement in the binlog, read only as far as to tell which tables it may have changed. Whatever
 * is not known to be harmless counts as a change.
 */
final class LoggedStatement {
  /** A comment that a server runs counts as code, so only its opening is passed over. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "/\\*M?!\\d*|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*|'(?:[^'\\\\]++|\\\\.)*+'"
              + "|`((?:[^`]++|``)*+)`|\"((?:[^\"]++|\"\")*+)\"|([\\w$\\P{ASCII}]++|[.,(])",
          Pattern.DOTALL);

  private static final Set<String> HARMLESS =
      Set.of(
          "ANALYZE",
          "OPTIMIZE",
          "FLUSH",
          "GRANT",
          "REVOKE",
          "INSTALL",
          "UNINSTALL",
          "XA",
          "SET",
          "");
  private static final Set<String> OBJECTS =
      Set.of(
          "TABLE",
          "TABLES",
          "DATABASE",
          "SCHEMA",
          "INDEX",
          "VIEW",
          "TRIGGER",
          "PROCEDURE",
          "FUNCTION",
          "EVENT",
          "USER",
          "ROLE",
          "SEQUENCE");
  private static final Set<String> BEFORE_NAME =
      Set.of("IF", "NOT", "EXISTS", "INTO", "FROM", "IGNORE", "LOW_PRIORITY", "QUICK");

  /** The words by which an ALTER TABLE changes data, beside DROP and RENAME. */
  private static final Set<String> ALTERS_DATA =
      Set.of(
          "MODIFY",
          "CHANGE",
          "TRUNCATE",
          "EXCHANGE",
          "CONVERT",
          "DISCARD",
          "IMPORT",
          "IGNORE",
          "BLACKHOLE");

  /** What an ALTER TABLE can drop or rename without changing data. */
  private static final Set<String> HOLDS_NO_DATA =
      Set.of("INDEX", "KEY", "PRIMARY", "CHECK", "DEFAULT");

  private final String database;
  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private final Kind kind;

  /** What the statement is to the stream. */
  enum Kind {
    BEGIN,
    END,
    XA_START,
    XA_END,
    XA_COMMIT,
    XA_ROLLBACK,
    SAVEPOINT,
    /** Changes no row, though it may change the schema. */
    HARMLESS,
    /** May have changed any row of its {@link #tables}. */
    DDL,
    DROP_DATABASE,
    /**
     * A write that was logged as a statement. Through triggers and views it can reach any table.
     */
    WRITE
  }

  /** {@code word} is in upper case, and empty for a quoted name. */
  private record Token(String word, String name) {}

  record Name(String schema, String table) {}

  LoggedStatement(String database, String text) {
    this.database = database;
    this.text = text;
    this.kind = text.equals("BEGIN") ? Kind.BEGIN : classify();
  }

  Kind kind() {
    return kind;
  }

  /** The id of an XA statement's transaction, which the server always prints alike. */
  String xid() {
    return text.substring(Math.max(0, text.indexOf("X'")));
  }

  private Kind classify() {
    for (Matcher found = TOKEN.matcher(text); found.find(); ) {
      if (found.group(3) != null) {
        tokens.add(new Token(found.group(3).toUpperCase(Locale.ROOT), found.group(3)));
      } else if (found.group(1) != null || found.group(2) != null) {
        tokens.add(
            new Token(
                "",
                found.group(1) == null
                    ? found.group(2).replace("\"\"", "\"")
                    : found.group(1).replace("``", "`")));
      }
    }
    if (word(0).equals("SET") && word(1).equals("STATEMENT")) {
      tokens.subList(0, first(Set.of("FOR")) + 1).clear();
    }
    return switch (word(0)) {
      case "BEGIN" -> Kind.BEGIN;
      case "COMMIT" -> Kind.END;
      case "ROLLBACK" -> word(1).isEmpty() ? Kind.END : Kind.SAVEPOINT;
      case "SAVEPOINT", "RELEASE" -> Kind.SAVEPOINT;
      case "XA" ->
          Set.of("START", "END", "COMMIT", "ROLLBACK").contains(word(1))
              ? Kind.valueOf("XA_" + word(1))
              : Kind.HARMLESS;
      case "TRUNCATE", "REPAIR" -> Kind.DDL;
      case "CREATE", "ALTER", "DROP", "RENAME" -> ofDefinition();
      default -> HARMLESS.contains(word(0)) ? Kind.HARMLESS : Kind.WRITE;
    };
  }

  private Kind ofDefinition() {
    int object = first(OBJECTS);
    if (word(object).equals("DATABASE") || word(object).equals("SCHEMA")) {
      return word(0).equals("DROP") || word(2).equals("REPLACE")
          ? Kind.DROP_DATABASE
          : Kind.HARMLESS;
    }
    if (!word(object).startsWith("TABLE") || word(object - 1).equals("TEMPORARY")) {
      return Kind.HARMLESS;
    }
    if (word(0).equals("CREATE")) {
      // Migrations repeat CREATE TABLE IF NOT EXISTS. A table that is really new shows in the
      // catalog.
      return word(object + 1).equals("IF") && first(Set.of("SELECT")) < 0
          ? Kind.HARMLESS
          : Kind.DDL;
    }
    return !word(0).equals("ALTER") || IntStream.range(1, tokens.size()).anyMatch(this::altersData)
        ? Kind.DDL
        : Kind.HARMLESS;
  }

  private boolean altersData(int at) {
    return ALTERS_DATA.contains(word(at))
        || ((word(at).equals("DROP") || word(at).equals("RENAME"))
            && !HOLDS_NO_DATA.contains(word(at + 1)));
  }

  /** The table that it is about. */
  Name subject() {
    int at =
        kind == Kind.WRITE || word(0).equals("TRUNCATE")
            ? (word(1).equals("TABLE") ? 2 : 1)
            : first(OBJECTS) + 1;
    while (BEFORE_NAME.contains(word(at))) {
      at++;
    }
    return nameAt(at);
  }

  /** The tables that a DDL statement may have changed. Some of the names are no tables at all. */
  List<Name> tables() {
    List<Name> names = new ArrayList<>(List.of(subject()));
    for (int at = 1; at < tokens.size() && !word(0).equals("CREATE"); at++) {
      // An ALTER names other tables only to exchange rows with them, or to take their name.
      if (!word(0).equals("ALTER")
          || Set.of("TABLE", "TO", "AS", "RENAME").contains(word(at - 1))) {
        names.add(nameAt(at));
      }
    }
    return names;
  }

  private Name nameAt(int at) {
    return word(at + 1).equals(".")
        ? new Name(name(at), name(at + 2))
        : new Name(word(at - 1).equals(".") ? "" : database, name(at));
  }

  private int first(Set<String> words) {
    return IntStream.range(0, tokens.size())
        .filter(at -> words.contains(word(at)))
        .findFirst()
        .orElse(-1);
  }

  private String word(int at) {
    return at < 0 || at >= tokens.size() ? "" : tokens.get(at).word();
  }

  private String name(int at) {
    return at < 0 || at >= tokens.size() ? "" : tokens.get(at).name();
  }
}
