package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Arrays;

/**
 * Finds where the members of a JSON object are, without decoding them. A record is mostly values
 * that no rule reads, and a full parser spends several times longer on those than the rules take.
 * Malformed text gives IllegalArgumentException or IndexOutOfBoundsException.
 */
final class JsonCursor {
  static final JsonFactory JSON = new JsonFactory();

  private byte[] bytes = {};
  private int end;
  int at;

  /** Where the last name is, with its quotes. */
  int nameStart;

  int nameEnd;

  void reset(byte[] text, int from, int to) {
    bytes = text;
    at = from;
    end = to;
  }

  /** Steps into an object, or over a null. */
  boolean enter() {
    if (peek() == '{') {
      at++;
      return true;
    }
    require(bytes[at] == 'n');
    skipValue();
    return false;
  }

  /** Steps to the next member's value, or out of the object. */
  boolean next() {
    byte first = peek();
    if (first == '}') {
      at++;
      return false;
    }
    if (first == ',') {
      at++;
      first = peek();
    }
    require(first == '"');
    nameStart = at;
    at = afterString(at);
    nameEnd = at;
    require(peek() == ':');
    at++;
    peek();
    return true;
  }

  /** The name is given with its quotes. */
  boolean nameIs(byte[] name) {
    return nameEnd - nameStart == name.length && holds(name, nameStart);
  }

  /** Whether the text has these bytes at that place. */
  boolean holds(byte[] expected, int from) {
    return from + expected.length <= end
        && Arrays.equals(bytes, from, from + expected.length, expected, 0, expected.length);
  }

  /** Steps over a value, and returns where it starts. */
  int skipValue() {
    int start = at;
    byte first = bytes[at];
    if (first == '"') {
      at = afterString(at);
    } else if (first == '{' || first == '[') {
      skipNested();
    } else {
      int i = at;
      while (bytes[i] != ',' && bytes[i] != '}' && bytes[i] > ' ') {
        i++;
      }
      require(i > start);
      at = i;
    }
    return start;
  }

  private void skipNested() {
    int depth = 0;
    do {
      switch (peek()) {
        case '"' -> at = afterString(at) - 1;
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        default -> {}
      }
      at++;
    } while (depth > 0);
  }

  /** Reads a whole number, or gives {@code otherwise} for any other value. */
  long wholeNumber(long otherwise) {
    long number = 0;
    for (int i = skipValue(); i < at; i++) {
      int digit = bytes[i] - '0';
      if (digit < 0 || digit > 9) {
        return otherwise;
      }
      number = 10 * number + digit;
    }
    return number;
  }

  private int afterString(int quote) {
    byte[] text = bytes;
    int i = quote + 1;
    for (byte each = text[i]; each != '"'; each = text[i]) {
      i += each == '\\' ? 2 : 1;
    }
    return i + 1;
  }

  /** The next byte that is not white space. */
  byte peek() {
    while (bytes[at] <= ' ') {
      at++;
    }
    // The array goes on with other records.
    require(at < end);
    return bytes[at];
  }

  static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("malformed");
    }
  }

  /** Decodes the string at a place, which includes its quotes. */
  static String string(byte[] bytes, int from, int to) {
    String text = new String(bytes, from + 1, to - from - 2, UTF_8);
    if (text.indexOf('\\') < 0) {
      return text;
    }
    try (JsonParser parser = JSON.createParser(bytes, from, to - from)) {
      return parser.nextTextValue();
    } catch (IOException e) {
      throw new IllegalArgumentException("malformed", e);
    }
  }

  static byte[] quoted(String name) {
    return ('"' + name + '"').getBytes(UTF_8);
  }
}
