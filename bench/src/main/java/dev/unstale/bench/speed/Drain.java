package dev.unstale.bench.speed;

import dev.unstale.bench.Contender;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Measures how fast a contender works off a backlog of transactions, which pass through the table
 * in order, again and again.
 *
 * @param keyOf the key of a product, given its id and version
 */
record Drain(
    Track track,
    Contender contender,
    int rowsPerCommit,
    BiFunction<Integer, Integer, String> keyOf) {
  private static final int MARKERS = 100;

  Drain(Track track, Contender contender, BiFunction<Integer, Integer, String> keyOf) {
    this(track, contender, 10, keyOf);
  }

  /** Gives the JIT compiler the same work as a measurement will. */
  void warmUp(int rows) {
    Markers markers = mark(0, rows);
    write(rows);
    markers.awaitRemoval();
  }

  double rowsPerSecond(int rows) {
    // Socket buffers hold the first rows, decoded already, and a reconnection may follow them.
    // Neither belongs to the rate, so the clock starts after a lead-in.
    int leadIn = Math.min(100_000, rows / 5);
    Markers markers = mark(leadIn, rows);
    contender.pause();
    write(leadIn + rows);
    contender.resume();
    return rows * 1e9 / markers.awaitRemoval().toNanos();
  }

  private Markers mark(int skipped, int rows) {
    IntStream changes =
        IntStream.rangeClosed(0, MARKERS).map(i -> skipped + (int) ((rows - 1L) * i / MARKERS));
    return new Markers(track, contender, changes.mapToObj(this::newKeyOf).toList());
  }

  /** The key that the nth change from now is the first to name. */
  private String newKeyOf(int change) {
    int id = change % track.rows() + 1;
    int version =
        Integer.parseInt(track.database().query("SELECT version FROM products WHERE id = " + id));
    return keyOf.apply(id, version + change / track.rows() + 1);
  }

  private void write(int rows) {
    track.dialect().updateInTurn(track.database(), rows, rowsPerCommit, track.rows());
  }
}
