package dev.unstale.mapping;

/** A column's type, as far as keys depend on it. A domain has its base type. */
public record SqlType(Kind kind, boolean array) {
  /** Types that print and compare alike. */
  public enum Kind {
    SMALLINT,
    INTEGER,
    BIGINT,
    DECIMAL,
    REAL,
    DOUBLE,
    BOOLEAN,
    TEXT,
    /** {@code char(n)}: its padding does not count. */
    CHAR,
    /** Text that compares without regard to case. */
    CITEXT,
    ENUM,
    UUID,
    BYTES,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    JSON,
    JSONB,
    /** Anything else. It is used as the text that the database prints. */
    OTHER
  }

  public static SqlType of(Kind kind) {
    return new SqlType(kind, false);
  }
}
