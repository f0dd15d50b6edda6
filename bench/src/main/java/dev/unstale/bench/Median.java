package dev.unstale.bench;

import java.util.Arrays;

/** The figure that stands for several runs. */
public final class Median {
  private Median() {}

  /** Of an even number, it is the greater of the middle two. */
  public static double of(double[] figures) {
    return Arrays.stream(figures).sorted().toArray()[figures.length / 2];
  }
}
