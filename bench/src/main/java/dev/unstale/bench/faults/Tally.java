package dev.unstale.bench.faults;

import java.util.ArrayList;
import java.util.List;

/** What a campaign has come to so far. One thread keeps it. */
final class Tally {
  int rounds;
  int sweptRounds;
  long changes;
  int faults;
  long fills;
  long compared;
  int stale;
  final List<String> incidents = new ArrayList<>();

  void add(Round.Result round, int blows) {
    rounds++;
    sweptRounds += round.swept() ? 1 : 0;
    changes += round.changes();
    faults += blows;
    fills += round.fills();
    compared += round.verdict().compared();
    stale += round.verdict().stale().size();
  }
}
