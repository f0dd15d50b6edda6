package dev.unstale.bench.speed;

import dev.unstale.testkit.Attempt;
import java.lang.ProcessBuilder.Redirect;
import java.util.stream.Stream;

/** Keeps other work off a server's core, where it would count as time that a command took. */
final class Cores {
  private Cores() {}

  /** The server's main thread gets core 1. Its other threads, the client and we get core 0. */
  static void setAside(long server, long client) {
    Stream.of(server, client, ProcessHandle.current().pid()).forEach(pid -> pin("-apc", 0, pid));
    pin("-pc", 1, server);
  }

  private static void pin(String options, int core, long pid) {
    var taskset =
        new ProcessBuilder("taskset", options, Integer.toString(core), Long.toString(pid))
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);
    if (Attempt.get(() -> taskset.start().waitFor()) != 0) {
      throw new IllegalStateException("cannot pin process " + pid + " to core " + core);
    }
  }
}
