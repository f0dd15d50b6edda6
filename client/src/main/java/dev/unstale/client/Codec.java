package dev.unstale.client;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** Turns values into bytes and back. An entry that cannot be decoded counts as a miss. */
public interface Codec<V> {
  byte[] encode(V value) throws IOException;

  V decode(byte[] bytes, int offset, int length) throws IOException;

  static <V> Codec<V> json(Class<V> type) {
    return json(JsonCodec.MAPPER, JsonCodec.MAPPER.constructType(type));
  }

  /** For a generic type: {@code Codec.json(new TypeReference<List<Product>>() {})}. */
  static <V> Codec<V> json(TypeReference<V> type) {
    return json(JsonCodec.MAPPER, JsonCodec.MAPPER.constructType(type));
  }

  /** With a mapper of your own. */
  static <V> Codec<V> json(ObjectMapper mapper, JavaType type) {
    return new JsonCodec<>(mapper.readerFor(type), mapper.writerFor(type));
  }
}
