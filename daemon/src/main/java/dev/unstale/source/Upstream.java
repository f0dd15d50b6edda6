package dev.unstale.source;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A database as a daemon needs it that gets the changes from a Debezium connector. Its witnesses
 * take transactions whose position is {@link Received}.
 */
public interface Upstream extends AutoCloseable {
  /** As {@link DatabaseConnection#catalog}. */
  Capture capture(Set<String> tables, @Nullable String role);

  Witness openWitness();

  Witness openWitness(Database replica);

  /**
   * Keeps up whatever the witnesses depend on. A daemon that streams calls it every second.
   *
   * @return how far the database's clock is ahead of this machine's, in microseconds
   */
  long beat();

  @Override
  void close();
}
