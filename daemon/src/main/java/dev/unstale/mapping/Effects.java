package dev.unstale.mapping;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes what a rule makes of a change. Equal commands may come more than once. */
public interface Effects {
  void command(Command command);

  /**
   * The rule's query must run with these parameters, as the database's text, and each result row
   * must go to {@link Rule#applyLookup} with {@code row}.
   */
  void lookup(Rule rule, List<@Nullable String> parameters, Row row);

  /** Some of the rule's keys cannot be known, so it owes a sweep. The reason holds no row value. */
  void unknown(Rule rule, String reason);

  /** A key that was just given holds a colon from the row, so the rule's sweep would miss it. */
  default void unsweepable(Rule rule) {}
}
