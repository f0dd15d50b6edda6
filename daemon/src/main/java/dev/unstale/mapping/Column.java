package dev.unstale.mapping;

/** A column of a table or of a lookup's result. */
public record Column(String name, SqlType type) {}
