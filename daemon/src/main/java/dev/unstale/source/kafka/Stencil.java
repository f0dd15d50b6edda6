package dev.unstale.source.kafka;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A record that has been parsed, with some of its values cut out. A topic's records differ in
 * little else, so the next ones need only be compared with it, eight bytes at a time. That is
 * several times faster than parsing each; docs/benchmarks.md has the figures.
 */
final class Stencil {

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  /** The text before each hole and after the last, each piece padded to whole words. */
  private final long[] words;

  private final int[] lengths;

  /** {@code holes} has two numbers for each: where it starts and where it ends. */
  Stencil(byte[] bytes, int from, int to, int[] holes) {
    this.lengths = new int[holes.length / 2 + 1];
    this.words = new long[(to - from) / Long.BYTES + lengths.length];
    for (int piece = 0, word = 0; piece < lengths.length; piece++) {
      int start = piece == 0 ? from : holes[2 * piece - 1];
      int end = 2 * piece == holes.length ? to : holes[2 * piece];
      lengths[piece] = end - start;
      for (int at = start; at < end; at += Long.BYTES) {
        words[word++] = word(bytes, at, end);
      }
    }
  }

  /** Where this record's holes are, or null if it differs anywhere else. */
  int @Nullable [] match(byte[] bytes, int from, int to) {
    int[] holes = new int[2 * lengths.length - 2];
    for (int piece = 0, word = 0, at = from; ; piece++) {
      int end = at + lengths[piece];
      if (end > to) {
        return null;
      }
      for (; at < end; at += Long.BYTES) {
        if (word(bytes, at, end) != words[word++]) {
          return null;
        }
      }
      if (2 * piece == holes.length) {
        return end == to ? holes : null;
      }
      if (end == to) {
        return null;
      }
      at = afterValue(bytes, end, to);
      holes[2 * piece] = end;
      holes[2 * piece + 1] = at;
    }
  }

  private static long word(byte[] bytes, int at, int end) {
    long word = load(bytes, at);
    return end - at >= Long.BYTES ? word : word & ~(-1L << (Byte.SIZE * (end - at)));
  }

  /** Past the array's end it reads zeros. */
  private static long load(byte[] bytes, int at) {
    int beyond = at + Long.BYTES - bytes.length;
    return beyond <= 0
        ? (long) WORD.get(bytes, at)
        : (long) WORD.get(bytes, at - beyond) >>> (Byte.SIZE * beyond);
  }

  /** At least {@code to} if the value does not end. */
  private static int afterValue(byte[] bytes, int at, int to) {
    byte first = bytes[at];
    if (first == '"') {
      return afterString(bytes, at, to);
    }
    return first == '[' || first == '{'
        ? afterNested(bytes, at, to)
        : find(bytes, at + 1, to, ',', '}');
  }

  private static int afterString(byte[] bytes, int quote, int to) {
    int at = find(bytes, quote + 1, to, '"', '\\');
    while (at < to && bytes[at] == '\\') {
      at = find(bytes, at + 2, to, '"', '\\');
    }
    return at + 1;
  }

  private static int afterNested(byte[] bytes, int from, int to) {
    int at = from;
    for (int depth = 0; at < to && (depth > 0 || at == from); ) {
      byte each = bytes[at];
      depth += each == '[' || each == '{' ? 1 : each == ']' || each == '}' ? -1 : 0;
      at = each == '"' ? afterString(bytes, at, to) : at + 1;
    }
    return at;
  }

  /** The first of either byte, or at least {@code to}. */
  private static int find(byte[] bytes, int from, int to, char one, char other) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = load(bytes, at);
      long found = zeros(word ^ (one * ONES)) | zeros(word ^ (other * ONES));
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    return to;
  }

  /** Its lowest bit is in the first byte that is zero. */
  private static long zeros(long word) {
    return (word - ONES) & ~word & (ONES << 7);
  }
}
