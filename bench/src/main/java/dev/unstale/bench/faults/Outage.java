package dev.unstale.bench.faults;

import java.sql.SQLException;

/** Tells the errors that faults cause from those that would mean a broken campaign. */
final class Outage {
  private Outage() {}

  /** Throws unless the connection was lost or the server is going down. */
  static void require(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    if (!state.startsWith("08") && !state.startsWith("57") && !state.equals("70100")) {
      throw new IllegalStateException(error);
    }
  }
}
