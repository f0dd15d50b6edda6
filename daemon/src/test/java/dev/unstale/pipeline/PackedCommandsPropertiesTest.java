package dev.unstale.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unstale.mapping.Action;
import dev.unstale.mapping.Command;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PackedCommandsPropertiesTest {
  @Provide
  Arbitrary<List<Command>> commands() {
    Arbitrary<Action> actions =
        Combinators.combine(Arbitraries.of(Action.Kind.class), Arbitraries.of("one", "another"))
            .as((kind, rule) -> new Action(kind, Duration.ZERO, Duration.ZERO, rule));
    // The halves of a surrogate pair may end one key and start the next.
    Arbitrary<String> texts = Arbitraries.strings().withChars("a:\0é€😀").ofMaxLength(6);
    return Combinators.combine(actions, texts, texts.injectNull(0.5)).as(Command::new).list();
  }

  @Property(tries = 300, seed = "1")
  void packingKeepsEachCommandWithItsRule(@ForAll("commands") List<Command> commands) {
    assertThat(PackedCommands.of(commands))
        .isEqualTo(commands)
        .map(Command::action)
        .isEqualTo(commands.stream().map(Command::action).toList());
  }

  @Property(tries = 300, seed = "2")
  void aChoiceOfThemHoldsThoseAtItsIndexes(
      @ForAll("commands") List<Command> commands, @ForAll Random random) {
    int[] indexes = IntStream.range(0, commands.size()).filter(i -> random.nextBoolean()).toArray();

    assertThat(PackedCommands.of(commands).at(indexes))
        .isEqualTo(IntStream.of(indexes).mapToObj(commands::get).toList());
  }
}
