package dev.unstale.pipeline;

import dev.unstale.mapping.Mappings;
import dev.unstale.mapping.Problem;
import java.util.Optional;
import java.util.function.Consumer;

/** The mapping files, as they change. */
public interface MappingFeed {
  /** The files' new contents, once, after they have changed. */
  Optional<Mappings> poll(Consumer<Problem> problems);
}
