package dev.unstale.mapping;

import java.util.List;

/** A table as the database's catalog describes it. */
public record Table(String schema, String name, List<Column> columns) {
  public Table {
    columns = List.copyOf(columns);
  }

  public String qualifiedName() {
    return schema + "." + name;
  }
}
