package dev.unstale.bench;

import dev.unstale.testkit.MySql;
import java.util.Locale;

/** The databases that a benchmark can run on. */
public enum Engine {
  POSTGRESQL,
  MYSQL,
  MARIADB;

  public Dialect dialect() {
    return this == POSTGRESQL
        ? new PostgresDialect()
        : new BinlogDialect(MySql.Flavour.valueOf(name()));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
