package dev.unstale.pipeline;

import java.util.Locale;

/** What a daemon is doing about its name's log. */
public enum Role {
  STARTING,
  ACTIVE,
  STANDBY,
  RECONNECTING;

  /** Its name in metrics and in the status. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
