package dev.unstale.cache;

/** Hears how many of each rule's keys existed when they were unlinked. It must not block. */
public interface Tally {
  Tally NONE = (rule, keys) -> {};

  void removed(String rule, long keys);
}
