package dev.unstale.pipeline;

import dev.unstale.mapping.Operation;
import dev.unstale.mapping.RuleSpec;
import dev.unstale.source.Spot;

/** The change behind a command. */
record Origin(RuleSpec rule, Operation operation, Spot position) {}
