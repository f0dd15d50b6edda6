package dev.unstale.source;

import java.util.List;

/**
 * A table as the log described it when a change was made, which may differ from the catalog's table
 * of today. The stream hands out one instance until the description changes.
 *
 * @param id what the database knows the table by, whatever its name
 */
public record LoggedTable(String id, List<String> columns) {
  public LoggedTable {
    columns = List.copyOf(columns);
  }
}
