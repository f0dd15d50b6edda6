package dev.unstale.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.unstale.mapping.JsonValues;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Reads what a key holds as JSON: as it stands, or from an entry of the client library's. */
final class CachedValue {
  static final int MAX_BYTES = 256 << 10;

  private static final Pattern ENTRY = Pattern.compile("u1 ([A-Z])(?: \\S+){4} (\\d+)[^\\n]*\\n");

  private CachedValue() {}

  /** Empty if no reader would take it for a value. The missing node if it cannot be read. */
  static Optional<JsonNode> of(byte[] bytes) {
    Matcher entry = ENTRY.matcher(new String(bytes, ISO_8859_1));
    if (!entry.lookingAt()) {
      return bytes.length == 0 ? Optional.empty() : Optional.of(json(bytes));
    }
    byte[] payload = Arrays.copyOfRange(bytes, entry.end(), bytes.length);
    // An entry with tags stays in the cache after its stamps have voided it.
    if (!entry.group(2).equals("0")) {
      return Optional.empty();
    }
    return switch (entry.group(1)) {
      case "V" -> Optional.of(json(payload));
      case "Z" -> Optional.of(unzipped(payload));
      case "N" -> Optional.of(NullNode.getInstance());
      default -> Optional.empty();
    };
  }

  private static JsonNode unzipped(byte[] payload) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(payload))) {
      return json(in.readNBytes(MAX_BYTES));
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  private static JsonNode json(byte[] bytes) {
    return JsonValues.parse(new String(bytes, UTF_8));
  }
}
