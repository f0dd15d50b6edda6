package dev.unstale.source.mysql;

import dev.unstale.source.Requirement;
import dev.unstale.source.jdbc.Sql;
import dev.unstale.source.jdbc.TableNames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the daemon's user may do, as SHOW GRANTS says. */
final class Grants {
  private static final Pattern GRANT =
      Pattern.compile("GRANT (.+?) ON (\\*|[`\"].+?[`\"])\\.(\\*|[`\"].+?[`\"]) TO .*");

  private final String user;
  private final String account;
  private final List<Matcher> grants;

  /** {@code role} is {@code user} or {@code user@host}, or null for the connection's own. */
  Grants(Sql sql, @Nullable String role) {
    String name = (role == null ? sql.text("SELECT current_user()") : role).replace("'", "");
    int at = name.lastIndexOf('@');
    this.user = at < 0 ? name : name.substring(0, at);
    this.account = Server.quote(user) + "@" + Server.quote(at < 0 ? "%" : name.substring(at + 1));
    this.grants =
        sql
            .list(
                "SHOW GRANTS" + (role == null ? "" : " FOR " + account),
                row -> GRANT.matcher(row.getString(1)))
            .stream()
            .filter(Matcher::matches)
            .toList();
  }

  String user() {
    return user;
  }

  /** The account, for use in a statement. */
  String account() {
    return account;
  }

  /** Whether it has a privilege on a table, where {@code *} stands for every database or table. */
  boolean has(String privilege, String database, String table) {
    return grants.stream()
        .anyMatch(
            grant -> {
              List<String> privileges = List.of(grant.group(1).split(", ", -1));
              return (privileges.contains(privilege) || privileges.contains("ALL PRIVILEGES"))
                  && (grant.group(2).equals("*")
                      || (!database.equals("*")
                          && database.matches(pattern(TableNames.unquoted(grant.group(2))))))
                  && (grant.group(3).equals("*")
                      || TableNames.unquoted(grant.group(3)).equals(table));
            });
  }

  /** A database's name in a grant is a LIKE pattern. */
  private static String pattern(String like) {
    return Pattern.compile("\\\\?.")
        .matcher(like)
        .results()
        .map(
            part ->
                switch (part.group()) {
                  case "%" -> ".*";
                  case "_" -> ".";
                  default -> Pattern.quote(part.group().substring(part.group().length() - 1));
                })
        .collect(Collectors.joining());
  }

  /** The requirement of these privileges, if any of them is lacking. */
  Optional<Requirement> need(
      Requirement.Effect effect, String toDo, String database, String table, String... privileges) {
    if (Stream.of(privileges).allMatch(privilege -> has(privilege, database, table))) {
      return Optional.empty();
    }
    String on =
        Stream.of(database, table)
            .map(name -> name.equals("*") ? name : Server.quote(name))
            .collect(Collectors.joining("."));
    return Optional.of(
        new Requirement(
            effect,
            "the user " + account + " may not " + toDo,
            "GRANT " + String.join(", ", privileges) + " ON " + on + " TO " + account));
  }
}
