package dev.unstale.plan;

import dev.unstale.mapping.Problem;
import java.util.List;
import java.util.stream.Collectors;

/** The settings, the mappings or the database must be mended before work can start. */
public final class Refusal extends RuntimeException {
  public Refusal(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
  }

  public Refusal(String message) {
    super(message);
  }

  /** Refuses if there are any. */
  public static void of(List<Problem> problems) {
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
  }
}
