package dev.unstale.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts one of the benchmarks' classes in a JVM of its own, with the optimising compiler on. */
public final class Jvm {
  /** With few cores the serial collector is the fastest, given room enough to run seldom. */
  public static final List<String> FAST = List.of("-XX:+UseSerialGC", "-Xms512m", "-Xmn256m");

  private Jvm() {}

  public static ProcessBuilder command(List<String> options, Class<?> main, Object... arguments) {
    List<String> words = new ArrayList<>(options);
    words.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(
        List.of("-XX:-UsePerfData", "-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(words::add);
    return new ProcessBuilder(words);
  }
}
