package dev.unstale.cli;

import dev.unstale.mapping.MappingFile;
import dev.unstale.mapping.Mappings;
import dev.unstale.mapping.Problem;
import dev.unstale.pipeline.MappingFeed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The mapping file, or the folder of them. Changes are found by looking, which follows symbolic
 * links wherever they lead now, as a watch service would not.
 */
final class MappingFiles implements MappingFeed {
  private final Path path;
  private String loaded = "";
  private String seen = "";

  MappingFiles(Path path) {
    this.path = path;
  }

  Path path() {
    return path;
  }

  Mappings load(Consumer<Problem> problems) {
    loaded = fingerprint();
    List<MappingFile> files = new ArrayList<>();
    try {
      List<Path> paths = list();
      if (paths.isEmpty()) {
        problems.accept(
            new Problem(
                null,
                "the folder "
                    + path
                    + " has no *.yaml or *.yml file; `unstale init` writes a first one"));
      }
      for (Path file : paths) {
        try {
          files.add(new MappingFile(file.toString(), TextFiles.read(file)));
        } catch (IllegalArgumentException e) {
          String hint =
              Files.exists(file) ? "" : "; give --mappings, or write one with `unstale init`";
          problems.accept(new Problem(null, e.getMessage() + hint));
        }
      }
    } catch (IOException e) {
      problems.accept(new Problem(null, "cannot read " + path + ": " + TextFiles.why(e)));
    }
    return Mappings.parse(files, problems);
  }

  /** Waits until the files have looked the same twice, so that none is read half written. */
  @Override
  public Optional<Mappings> poll(Consumer<Problem> problems) {
    String before = seen;
    seen = fingerprint();
    return seen.equals(before) && !seen.equals(loaded)
        ? Optional.of(load(problems))
        : Optional.empty();
  }

  private List<Path> list() throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      // Hidden files are editors' and Kubernetes' own.
      return entries
          .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.ya?ml"))
          .sorted()
          .toList();
    }
  }

  private String fingerprint() {
    StringBuilder text = new StringBuilder();
    try {
      for (Path file : list()) {
        BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
        text.append(
            List.of(
                file.toRealPath(),
                found.size(),
                found.lastModifiedTime(),
                String.valueOf(found.fileKey())));
      }
    } catch (IOException e) {
      text.append(e);
    }
    return text.toString();
  }
}
