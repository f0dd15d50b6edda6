package dev.unstale.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs installed programs. */
record LocalHost(Function<String, Path> locate, String lastSignal) implements Host {
  @Override
  public Job start(Path folder, String program, List<String> arguments) {
    List<String> command = new ArrayList<>();
    Account owner = Account.owning(folder);
    if (!owner.equals(Account.CURRENT)) {
      // Unlike su, setpriv replaces itself with the program, which therefore gets our signals.
      command.addAll(
          List.of(
              "setpriv", "--reuid=" + owner.user(), "--regid=" + owner.group(), "--clear-groups"));
    }
    command.add(locate.apply(program).toString());
    command.addAll(arguments);
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("HOME", folder.toString());
    return Child.start(builder, folder.resolve(program + ".log"), lastSignal);
  }
}
