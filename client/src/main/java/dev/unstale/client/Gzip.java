package dev.unstale.client;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The compression of large payloads. Every language has gzip without a dependency. */
final class Gzip {
  /** Below this, each hit would pay more for expanding a value than for carrying it. */
  private static final int FROM = 16 << 10;

  private static final int BUFFER = 16 << 10;

  private Gzip() {}

  /** Null if the payload is small, or does not shrink by a quarter. */
  static byte @Nullable [] compressIfWorthIt(byte[] payload) throws IOException {
    if (payload.length < FROM) {
      return null;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream(payload.length / 4);
    try (OutputStream out = new Fastest(packed)) {
      out.write(payload);
    }
    return packed.size() > payload.length / 4 * 3 ? null : packed.toByteArray();
  }

  /** Expands the bytes from an offset to the end. The last four of them tell the size. */
  static byte[] expand(byte[] bytes, int offset, int maxBytes) throws IOException {
    int size =
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - Integer.BYTES);
    if (size < 0 || size > maxBytes) {
      throw new IOException("the entry is over the size limit");
    }
    try (InputStream in =
        new GZIPInputStream(
            new ByteArrayInputStream(bytes, offset, bytes.length - offset), BUFFER)) {
      byte[] plain = new byte[size];
      if (in.readNBytes(plain, 0, size) < size || in.read() >= 0) {
        throw new IOException("the entry has another size than it states");
      }
      return plain;
    }
  }

  private static final class Fastest extends GZIPOutputStream {
    Fastest(OutputStream out) throws IOException {
      super(out, BUFFER);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
