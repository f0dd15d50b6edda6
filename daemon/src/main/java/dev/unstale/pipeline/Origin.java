package dev.unstale.pipeline;

import dev.unstale.mapping.Operation;
import dev.unstale.mapping.RuleSpec;
import dev.unstale.source.Position;

/** The change behind a command. */
public record Origin(RuleSpec rule, Operation operation, Position position) {}
