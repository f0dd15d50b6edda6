package dev.unstale.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a key holds: the line {@code u1 KIND ID BEGAN FRESH_UNTIL LOAD_MS TAGS}, a line for each
 * tag, and the payload. Users have these stored, so see {@code docs/protocol.md} before any change.
 */
final class Entry {
  private static final char LEASE = 'L';
  private static final char VALUE = 'V';
  private static final char GZIP = 'Z';
  private static final char NOT_FOUND = 'N';
  private static final int ID_AT = 5;

  /** The scripts look for the id in this many bytes. */
  private static final int HEAD = 64;

  private static final int MAX_DIGITS = 18;

  private final byte[] bytes;
  private final int idEnd;
  private final boolean wellFormed;
  private long began;
  private long freshUntil;
  private long loadMillis;
  private List<String> tags = List.of();

  /** How far parsing has come, and after that, where the payload starts. */
  private int at;

  private Entry(byte[] bytes, int idEnd) {
    this.bytes = bytes;
    this.idEnd = idEnd;
    this.at = idEnd;
    this.wellFormed = parseRest();
  }

  /**
   * Null for anything without an id, such as what the application cached before it used this
   * library. That must agree with the scripts, or a claim would be refused for an id that nobody
   * can name.
   */
  static @Nullable Entry parse(byte @Nullable [] bytes) {
    if (bytes == null
        || bytes.length <= ID_AT
        || bytes[0] != 'u'
        || bytes[1] != '1'
        || bytes[2] != ' '
        || bytes[3] < 'A'
        || bytes[3] > 'Z'
        || bytes[4] != ' ') {
      return null;
    }
    int limit = Math.min(HEAD, bytes.length);
    int end = ID_AT;
    while (end < limit && HexFormat.isHexDigit(bytes[end])) {
      end++;
    }
    return end > ID_AT && end < limit && bytes[end] == ' ' ? new Entry(bytes, end) : null;
  }

  private boolean parseRest() {
    began = number();
    freshUntil = number();
    loadMillis = number();
    long count = number();
    // Further fields are for later releases to add.
    if ((began | freshUntil | loadMillis | count) < 0 || count > Key.MAX_TAGS || !skipLine()) {
      return false;
    }
    String[] lines = new String[(int) count];
    for (int i = 0; i < count; i++) {
      int start = at;
      if (!skipLine()) {
        return false;
      }
      lines[i] = new String(bytes, start, at - 1 - start, UTF_8);
    }
    tags = List.of(lines);
    return bytes[3] == VALUE || bytes[3] == GZIP || bytes[3] == NOT_FOUND || bytes[3] == LEASE;
  }

  /** A space and some digits, or else -1. */
  private long number() {
    if (at == bytes.length || bytes[at] != ' ') {
      return -1;
    }
    int start = ++at;
    long number = 0;
    for (; at < bytes.length && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
      number = 10 * number + bytes[at] - '0';
    }
    boolean padded = at - start > 1 && bytes[start] == '0';
    return at == start || at - start > MAX_DIGITS || padded ? -1 : number;
  }

  private boolean skipLine() {
    while (at < bytes.length) {
      if (bytes[at++] == '\n') {
        return true;
      }
    }
    return false;
  }

  boolean isLease() {
    return wellFormed && bytes[3] == LEASE;
  }

  /** Whether this is a value or "not found". */
  boolean isAnswer() {
    return wellFormed && bytes[3] != LEASE;
  }

  String id() {
    return new String(bytes, ID_AT, idEnd - ID_AT, UTF_8);
  }

  /** When its load began, on the cache's clock. */
  long began() {
    return began;
  }

  /** When its TTL runs out, on its writer's clock. */
  long freshUntil() {
    return freshUntil;
  }

  long loadMillis() {
    return loadMillis;
  }

  List<String> tags() {
    return tags;
  }

  /** Null for "not found". */
  <V> @Nullable V value(Codec<V> codec, int maxBytes) throws IOException {
    if (bytes[3] == NOT_FOUND) {
      return null;
    }
    if (bytes[3] == VALUE) {
      return codec.decode(bytes, at, bytes.length - at);
    }
    byte[] plain = Gzip.expand(bytes, at, maxBytes);
    return codec.decode(plain, 0, plain.length);
  }

  /** A null payload is "not found". */
  static byte[] write(
      String id,
      long began,
      long freshUntil,
      long loadMillis,
      List<String> tags,
      byte @Nullable [] payload)
      throws IOException {
    byte[] packed = payload == null ? null : Gzip.compressIfWorthIt(payload);
    char kind = payload == null ? NOT_FOUND : packed == null ? VALUE : GZIP;
    StringBuilder lines =
        new StringBuilder(
            "u1 "
                + kind
                + " "
                + id
                + " "
                + began
                + " "
                + freshUntil
                + " "
                + loadMillis
                + " "
                + tags.size()
                + "\n");
    tags.forEach(tag -> lines.append(tag).append('\n'));
    byte[] head = lines.toString().getBytes(UTF_8);
    byte[] body = packed == null ? payload : packed;
    return body == null
        ? head
        : ByteBuffer.allocate(head.length + body.length).put(head).put(body).array();
  }
}
