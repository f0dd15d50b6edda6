package dev.unstale.mapping;

import java.util.List;
import java.util.function.Consumer;

/** What a set of mapping files says. */
public record Mappings(List<RuleSpec> rules, List<Example> examples) {
  public Mappings {
    rules = List.copyOf(rules);
    examples = List.copyOf(examples);
  }

  /** Reports all that can be known to be wrong without a catalog, and returns the sound rules. */
  public static Mappings parse(List<MappingFile> files, Consumer<Problem> problems) {
    return new MappingsReader().read(files, problems);
  }
}
