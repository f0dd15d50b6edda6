package dev.unstale.mapping.expression;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Picks values out of JSON text. A value is cut from the text, so it keeps its spelling. */
final class Json {
  // The database has already bounded the sizes, and field names from rows must not be interned.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  private Json() {}

  /** The last member with this name, or null if there is none or this is no object. */
  static @Nullable String member(String json, String name) {
    return read(
            json,
            parser -> {
              String found = null;
              if (parser.currentToken() == JsonToken.START_OBJECT) {
                while (parser.nextToken() == JsonToken.FIELD_NAME) {
                  boolean wanted = parser.currentName().equals(name);
                  parser.nextToken();
                  if (wanted) {
                    found = cut(json, parser);
                  } else {
                    parser.skipChildren();
                  }
                }
              }
              return Optional.ofNullable(found);
            })
        .orElse(null);
  }

  /** The element at an index, which counts from the end if it is negative. */
  static @Nullable String element(String json, long index, boolean binary) {
    List<String> elements;
    if (json.stripLeading().startsWith("[")) {
      elements = elements(json);
    } else {
      // jsonb stores a scalar as an array of one, and lets it be indexed.
      elements = binary && !json.startsWith("{") ? List.of(json) : List.of();
    }
    long at = index < 0 ? index + elements.size() : index;
    return at >= 0 && at < elements.size() ? elements.get((int) at) : null;
  }

  /** The elements of an array. JSON's null has none. */
  static List<String> elements(String json) {
    return read(
        json,
        parser -> {
          var elements = new ArrayList<String>();
          if (parser.currentToken() == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
              elements.add(cut(json, parser));
            }
          } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
            throw new Unevaluable("unnest met JSON that is not an array");
          }
          return elements;
        });
  }

  /** A string without its quotes, null for JSON's null, and anything else as it is. */
  static @Nullable String text(String value) {
    if (value.startsWith("\"")) {
      return read(value, JsonParser::getText);
    }
    return value.equals("null") ? null : value;
  }

  static String checked(String json) {
    if (!read(json, p -> p.hasCurrentToken() && p.skipChildren().nextToken() == null)) {
      throw new IllegalArgumentException("not one JSON value");
    }
    return json;
  }

  private static String cut(String json, JsonParser parser) throws IOException {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    if (parser.currentToken() == JsonToken.VALUE_STRING) {
      parser.finishToken();
    } else if (parser.currentToken().isScalarValue()) {
      return parser.getText();
    }
    parser.skipChildren();
    return json.substring(start, (int) parser.currentLocation().getCharOffset());
  }

  private static <T> T read(String json, Reading<T> reading) {
    try (JsonParser parser = FACTORY.createParser(json.toCharArray())) {
      parser.nextToken();
      return reading.from(parser);
    } catch (IOException e) {
      // Jackson's message quotes the value.
      throw new Unevaluable("a JSON value is malformed or nests too deep");
    }
  }
}
