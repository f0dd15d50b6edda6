package dev.unstale.mapping;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares cached JSON with a row's text, allowing for the ways that serializers write a value. */
public final class JsonValues {
  private static final ObjectReader JSON =
      new ObjectMapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private JsonValues() {}

  /** The missing node if the text is not JSON. */
  public static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  static boolean agree(JsonNode cached, @Nullable String text) {
    if (cached.isNull() || cached.isMissingNode()) {
      return text == null || text.equals("null");
    }
    if (text == null) {
      return false;
    }
    if (cached.isValueNode() && cached.asText().equals(text)) {
      return true;
    }
    JsonNode stored = parse(text);
    return !stored.isMissingNode()
        && Stream.of(cached, parse(cached.asText()))
            .anyMatch(each -> stored.equals((one, other) -> same(one, other) ? 0 : 1, each));
  }

  private static boolean same(JsonNode stored, JsonNode cached) {
    JsonNode one = withoutBoolean(stored);
    JsonNode other = withoutBoolean(cached);
    if (!one.isNumber() || !other.isNumber()) {
      return one.equals(other);
    }
    if (one.isIntegralNumber() && other.isIntegralNumber()) {
      return one.bigIntegerValue().equals(other.bigIntegerValue());
    }
    // An application may have read a real into a double.
    return one.doubleValue() == other.doubleValue()
        || (double) one.floatValue() == other.doubleValue();
  }

  private static JsonNode withoutBoolean(JsonNode node) {
    return node.isBoolean() ? IntNode.valueOf(node.asInt()) : node;
  }
}
