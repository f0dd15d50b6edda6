package dev.unstale.mapping;

import org.jspecify.annotations.Nullable;

/** An insert has only {@code after}, a delete only {@code before}, an update both. */
public record RowChange(Operation operation, @Nullable Row before, @Nullable Row after) {}
