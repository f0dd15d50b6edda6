package dev.unstale.mapping;

import dev.unstale.mapping.Template.Placeholder;
import java.time.Duration;
import java.util.Map;

/**
 * How a cached JSON value's fields match a row, as written.
 *
 * @param fields the expression for each field's path, such as {@code price.amount}
 * @param after how long a row must have been left alone before its key is looked at
 */
record AuditSpec(Template key, Map<String, Placeholder> fields, Duration after) {}
