package dev.unstale.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** Decodes single values where they stand in a record. */
final class JsonText {
  /** The broker limits a record's size. */
  static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private JsonText() {}

  /** The place includes the string's quotes. Throws IOException if an escape is malformed. */
  static String string(byte[] bytes, int from, int to) throws IOException {
    String text = new String(bytes, from + 1, to - from - 2, UTF_8);
    if (text.indexOf('\\') < 0) {
      return text;
    }
    try (JsonParser parser = MAPPER.createParser(bytes, from, to - from)) {
      return parser.nextTextValue();
    }
  }

  /** The whole number in a hole, or {@code otherwise} if there is no such hole or number. */
  static long wholeNumber(byte[] bytes, int[] holes, int hole, long otherwise) {
    if (hole == Envelope.NONE) {
      return otherwise;
    }
    long number = 0;
    for (int at = holes[2 * hole]; at < holes[2 * hole + 1]; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        return otherwise;
      }
      number = 10 * number + digit;
    }
    return number;
  }
}
