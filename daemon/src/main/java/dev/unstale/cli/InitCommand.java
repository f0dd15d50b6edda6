package dev.unstale.cli;

import dev.unstale.mapping.Starter;
import dev.unstale.plan.Refusal;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "init",
    description = "Write a commented starting mapping file from the live schema.",
    footer = {
      "  unstale init --database postgresql://postgres@localhost/shop",
      "  unstale init --print"
    })
final class InitCommand extends Verb {
  @CommandLine.Option(names = "--print", description = "Print it instead of writing it.")
  boolean print;

  @Override
  int run(Settings settings, PrintWriter out) {
    Optional<Database> database = settings.database();
    Path path = settings.mappingFiles().path();
    settings.check();
    List<Starter.TableOutline> tables;
    try (DatabaseConnection connection = database.orElseThrow().connect()) {
      tables = connection.outline();
    }
    if (tables.isEmpty()) {
      throw new Refusal(
          "the database "
              + database.orElseThrow()
              + " has no tables; check the name in --database");
    }
    String text = Starter.write(tables);
    if (print) {
      out.print(text);
      return 0;
    }
    Path file = Files.isDirectory(path) ? path.resolve("mappings.yaml") : path;
    try {
      Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new Refusal(file + " exists already; give another --mappings, or use --print");
    } catch (IOException e) {
      throw new Refusal("cannot write " + file + ": " + TextFiles.why(e));
    }
    out.println(
        "wrote "
            + file
            + " for "
            + count(tables.size(), "table")
            + "; edit its keys to match your application's, then run `unstale setup`");
    return 0;
  }
}
