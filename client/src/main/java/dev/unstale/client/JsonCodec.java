package dev.unstale.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;

record JsonCodec<V>(ObjectReader reader, ObjectWriter writer) implements Codec<V> {
  static final ObjectMapper MAPPER =
      new ObjectMapper()
          .findAndRegisterModules()
          // During a rolling deploy, a newer release's entries have fields that this one does not
          // know.
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          // A hit must equal what was loaded, with its offset and its zone.
          .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

  @Override
  public byte[] encode(V value) throws IOException {
    return writer.writeValueAsBytes(value);
  }

  @Override
  public V decode(byte[] bytes, int offset, int length) throws IOException {
    return reader.readValue(bytes, offset, length);
  }
}
