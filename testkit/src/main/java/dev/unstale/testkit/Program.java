package dev.unstale.testkit;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A program that tests need, and where to get it.
 *
 * @param name names its cache folder and its override, {@code TESTKIT_<NAME>_BIN}
 * @param executable the file to look for
 * @param debian its Debian packages
 * @param condaForge its conda-forge packages
 * @param suits whether an executable that was found is good enough
 */
public record Program(
    String name,
    String executable,
    List<String> debian,
    List<String> condaForge,
    Predicate<Path> suits) {

  String overrideVariable() {
    return "TESTKIT_" + name.toUpperCase(Locale.ROOT) + "_BIN";
  }

  /** The folder that the user chose for it. */
  Optional<Path> override() {
    return Optional.ofNullable(System.getenv(overrideVariable()))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder).toAbsolutePath());
  }
}
