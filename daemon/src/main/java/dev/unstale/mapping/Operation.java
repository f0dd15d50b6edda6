package dev.unstale.mapping;

/** What happened to a row. */
public enum Operation {
  INSERT,
  UPDATE,
  DELETE
}
