package dev.unstale.pipeline;

import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commands that wait for a later pass, with all their keys in one string. The collector stops the
 * reader for as long as it takes to move what is waiting, and that time goes by the object.
 */
final class PackedCommands extends AbstractList<Command> {
  private final String keys;

  /** Where each key starts, and last of all where the last one ends. */
  private final int[] starts;

  private final Action[] actions;
  private final @Nullable String[] arguments;

  private PackedCommands(List<Command> commands) {
    int size = commands.size();
    starts = new int[size + 1];
    actions = new Action[size];
    arguments = new String[size];
    String[] names = new String[size];
    for (int i = 0; i < size; i++) {
      Command command = commands.get(i);
      names[i] = command.key();
      starts[i + 1] = starts[i] + command.key().length();
      actions[i] = command.action();
      arguments[i] = command.argument();
    }
    keys = String.join("", names);
  }

  static PackedCommands of(List<Command> commands) {
    return commands instanceof PackedCommands packed ? packed : new PackedCommands(commands);
  }

  /** Some of them, without a copy of their keys. */
  List<Command> at(int[] indexes) {
    return new AbstractList<>() {
      @Override
      public Command get(int index) {
        return PackedCommands.this.get(indexes[index]);
      }

      @Override
      public int size() {
        return indexes.length;
      }
    };
  }

  @Override
  public Command get(int index) {
    return new Command(
        actions[index], keys.substring(starts[index], starts[index + 1]), arguments[index]);
  }

  @Override
  public int size() {
    return actions.length;
  }
}
