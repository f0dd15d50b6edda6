package dev.unstale.cli;

import dev.unstale.mapping.Place;
import dev.unstale.mapping.Problem;
import dev.unstale.mapping.Spelling;
import dev.unstale.mapping.yaml.Fields;
import dev.unstale.mapping.yaml.Node;
import dev.unstale.mapping.yaml.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Each setting's text, from the first that has it: a flag, a variable, the file, the default. */
final class SettingValues {
  private final ParseResult flags;
  private final Map<String, String> environment;
  private final Map<Setting, List<Value>> fromFile = new EnumMap<>(Setting.class);
  private final List<Problem> problems = new ArrayList<>();

  /** {@code origin} is the name by which the user gave it. */
  record Value(String text, String origin, @Nullable Place place) {
    @Override
    public String toString() {
      return origin;
    }
  }

  SettingValues(ParseResult flags, Map<String, String> environment) {
    this.flags = flags;
    this.environment = environment;
    for (Value config : of(Setting.CONFIG)) {
      try {
        readFile(Path.of(config.text()));
      } catch (IllegalArgumentException e) {
        problems.add(new Problem(null, config.origin() + ": " + e.getMessage()));
      }
    }
  }

  private void readFile(Path file) {
    Node root = Yaml.read(file.toString(), TextFiles.read(file), problems::add);
    if (root == null) {
      return;
    }
    List<Setting> settings =
        Stream.of(Setting.values()).filter(setting -> setting != Setting.CONFIG).toList();
    Fields fields =
        new Fields(
            root, "a settings file", settings.stream().map(Setting::key).toList(), problems::add);
    for (Setting setting : settings) {
      Stream<Node.Scalar> texts =
          setting == Setting.REPLICA
              ? fields.texts(setting.key()).stream()
              : Stream.ofNullable(fields.text(setting.key()));
      // A path is relative to the file, wherever the daemon is started.
      fromFile.put(
          setting,
          texts
              .map(
                  text ->
                      new Value(
                          setting.isPath()
                              ? file.resolveSibling(text.text()).toString()
                              : text.text(),
                          setting.key(),
                          text.place()))
              .toList());
    }
  }

  /** Only {@code --replica} can have several. */
  List<Value> of(Setting setting) {
    OptionSpec flag = flags.matchedOption(setting.flag());
    if (flag != null) {
      Object value = flag.getValue();
      return values(
          value instanceof List<?> several ? several.stream() : Stream.of(value), setting.flag());
    }
    String variable = environment.getOrDefault(setting.variable(), "").strip();
    if (!variable.isEmpty()) {
      return values(
          setting == Setting.REPLICA
              ? Stream.of(variable.split("\\s+|,\\s*(?=\\w+://)"))
              : Stream.of(variable),
          setting.variable());
    }
    List<Value> written = fromFile.getOrDefault(setting, List.of());
    return written.isEmpty()
        ? values(Stream.ofNullable(setting.fallback()), setting.flag())
        : written;
  }

  private static List<Value> values(Stream<?> texts, String origin) {
    return texts.map(text -> new Value(text.toString(), origin, null)).toList();
  }

  /**
   * Only near misses count: Kubernetes sets UNSTALE_PORT and the like for a service of that name.
   */
  static List<String> misspelt(Set<String> variables) {
    List<String> known = Stream.of(Setting.values()).map(Setting::key).toList();
    List<String> warnings = new ArrayList<>();
    for (String variable : new TreeSet<>(variables)) {
      String key =
          variable.replaceFirst("^UNSTALE_", "").toLowerCase(Locale.ROOT).replace('_', '-');
      if (variable.startsWith("UNSTALE_")
          && !known.contains(key)
          && !Spelling.suggest(key, known).isEmpty()) {
        warnings.add("warning: " + variable + " is not a setting" + Spelling.suggest(key, known));
      }
    }
    return warnings;
  }

  /** What is wrong with the file. */
  List<Problem> problems() {
    return problems;
  }
}
