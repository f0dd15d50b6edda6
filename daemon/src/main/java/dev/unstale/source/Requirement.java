package dev.unstale.source;

import java.util.List;

/**
 * Something that the database lacks.
 *
 * @param statements the SQL that mends it; none if the message says what to do instead
 */
public record Requirement(Effect effect, String message, List<String> statements) {
  /** What follows while it is not mended. */
  public enum Effect {
    /** Nothing can be streamed. */
    NO_STREAM,
    /** Some of a table's changes never reach the log. */
    UNSEEN_CHANGES,
    /** Changes are seen, but their keys cannot always be derived. */
    UNKNOWN_KEYS,
    /** The daemon works, but the user should know. */
    ADVICE
  }

  public Requirement {
    statements = List.copyOf(statements);
  }

  public Requirement(Effect effect, String message, String... statements) {
    this(effect, message, List.of(statements));
  }

  @Override
  public String toString() {
    return statements.isEmpty()
        ? message
        : message
            + "; run `unstale setup --apply"
            + (isAboutUser() ? " --role USER` as an administrator" : "`")
            + ", or: "
            + String.join("; ", statements)
            + ";";
  }

  private boolean isAboutUser() {
    return statements.stream()
        .anyMatch(sql -> sql.startsWith("GRANT ") || sql.startsWith("ALTER ROLE "));
  }
}
