package dev.unstale.mapping;

import dev.unstale.mapping.RuleReader.Defaults;
import dev.unstale.mapping.yaml.Fields;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Node.Entry;
import dev.unstale.mapping.yaml.Node.Scalar;
import dev.unstale.mapping.yaml.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a set of mapping files, and names their rules. */
final class MappingsReader {
  static final List<String> FIELDS = List.of("prefix", "repeat_after", "tables", "examples");

  private static final int MAX_NAME_LENGTH = 100;
  private static final Comparator<Problem> BY_PLACE =
      Comparator.comparing(
          problem -> Objects.requireNonNull(problem.place()),
          Comparator.comparingInt(Place::line).thenComparingInt(Place::column));

  private record Draft(Scalar table, Place place, @Nullable String name, Definition definition) {}

  private final List<Problem> found = new ArrayList<>();
  private final RuleReader ruleReader = new RuleReader(found::add);
  private final List<Draft> drafts = new ArrayList<>();
  private final List<Example> examples = new ArrayList<>();
  private final Map<String, Place> givenNames = new HashMap<>();

  Mappings read(List<MappingFile> files, Consumer<Problem> problems) {
    for (MappingFile file : files) {
      readFile(file);
      // A mistake under an anchor is met once for each alias.
      found.stream().distinct().sorted(BY_PLACE).forEach(problems);
      found.clear();
    }
    return new Mappings(namedRules(), examples);
  }

  private void readFile(MappingFile file) {
    Node root = Yaml.read(file.name(), file.text(), found::add);
    if (root == null) {
      return;
    }
    if (root instanceof Scalar scalar && scalar.isNull()) {
      report(root.place(), "the file is empty; add \"tables:\", or let \"unstale init\" write it");
      return;
    }
    var fields = new Fields(root, "a mapping file", FIELDS, found::add);
    Defaults defaults = ruleReader.defaults(fields, Defaults.BUILT_IN);
    Node tables = fields.get("examples") == null ? fields.required("tables") : fields.get("tables");
    if (tables != null) {
      readTables(tables, defaults);
    }
    for (Node node : fields.list("examples")) {
      Example example = Example.read(node, found::add);
      if (example != null) {
        examples.add(example);
      }
    }
  }

  private void readTables(Node tables, Defaults defaults) {
    if (tables instanceof Node.Mapping mapping && mapping.entries().isEmpty()) {
      report(tables.place(), "\"tables\" is empty; add a table and its rule");
    }
    for (Entry table : Fields.entries(tables, "\"tables\"", found::add)) {
      List<Node> rules = table.value().oneOrMany();
      if (rules.isEmpty() || (table.value() instanceof Scalar scalar && scalar.isNull())) {
        report(
            table.key().place(),
            table.key().text()
                + " has no rule; indent one below it, such as unlink: \"key:${id}\"");
      } else if (RuleReader.FIELDS.contains(table.key().text()) && rules.get(0) instanceof Scalar) {
        report(
            table.key().place(),
            "\""
                + table.key().text()
                + "\" stands where a table's name belongs; indent it below its table");
      } else {
        rules.forEach(rule -> readRule(table.key(), rule, defaults));
      }
    }
  }

  private void readRule(Scalar table, Node rule, Defaults defaults) {
    if (rule instanceof Scalar key && !key.plain()) {
      report(key.place(), "a key needs an action; write it below the table, after \"unlink:\"");
      return;
    }
    int before = found.size();
    var fields = new Fields(rule, "a rule", RuleReader.FIELDS, found::add);
    String name = givenName(fields.text("name"));
    Definition definition = ruleReader.read(fields, rule.place(), defaults);
    if (found.size() == before) {
      drafts.add(new Draft(table, rule.place(), name, definition));
    }
  }

  private @Nullable String givenName(@Nullable Scalar scalar) {
    if (scalar == null) {
      return null;
    }
    String name = scalar.text();
    if (name.isBlank() || name.length() > MAX_NAME_LENGTH || !name.equals(label(name))) {
      report(
          scalar.place(),
          "a rule's name goes into logs and metrics; use 1 to "
              + MAX_NAME_LENGTH
              + " characters, without double quotes, backslashes or line breaks");
    }
    Place first = givenNames.putIfAbsent(name, scalar.place());
    if (first != null) {
      report(
          scalar.place(), "the rule at " + first + " is also named \"" + name + "\"; rename one");
    }
    return name;
  }

  private List<RuleSpec> namedRules() {
    var taken = new HashSet<>(givenNames.keySet());
    var counts = new HashMap<String, Integer>();
    var rules = new ArrayList<RuleSpec>();
    for (Draft draft : drafts) {
      String name = draft.name();
      while (name == null) {
        String table = label(draft.table().text());
        int count = counts.merge(table, 1, Integer::sum);
        String candidate = count == 1 ? table : table + "#" + count;
        name = taken.add(candidate) ? candidate : null;
      }
      rules.add(new RuleSpec(draft.table(), draft.place(), name, draft.definition()));
    }
    return rules;
  }

  private static String label(String text) {
    char[] label = text.toCharArray();
    for (int i = 0; i < label.length; i++) {
      if (label[i] == '"' || label[i] == '\\' || Character.isISOControl(label[i])) {
        label[i] = '_';
      }
    }
    return new String(label);
  }

  private void report(Place place, String message) {
    found.add(new Problem(place, message));
  }
}
