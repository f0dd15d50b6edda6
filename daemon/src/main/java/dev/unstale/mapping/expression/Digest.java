package dev.unstale.mapping.expression;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The digests that applications put in keys, as lower-case hex. */
public enum Digest {
  MD5("MD5", 32),
  SHA1("SHA-1", 40),
  SHA256("SHA-256", 64);

  private static final byte[] DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

  // Finding the provider costs more than hashing a key, so each thread keeps its instances.
  private static final ThreadLocal<MessageDigest[]> INSTANCES =
      ThreadLocal.withInitial(() -> new MessageDigest[values().length]);

  private final String algorithm;
  private final int length;

  Digest(String algorithm, int length) {
    this.algorithm = algorithm;
    this.length = length;
  }

  public String of(String text) {
    return of(text.getBytes(StandardCharsets.UTF_8));
  }

  String of(byte[] bytes) {
    byte[] digest = instance().digest(bytes);
    // HexFormat appends to a StringBuilder, which doubles the cost of an md5 of a short key.
    byte[] hex = new byte[length];
    for (int i = 0; i < digest.length; i++) {
      hex[2 * i] = DIGITS[(digest[i] >> 4) & 15];
      hex[2 * i + 1] = DIGITS[digest[i] & 15];
    }
    return new String(hex, StandardCharsets.ISO_8859_1);
  }

  Shape shape() {
    return Shapes.named(Texts.lower(name()), Shapes.hex(length, length));
  }

  @SuppressWarnings("EnumOrdinal") // The array is private and never outlives the process.
  private MessageDigest instance() {
    MessageDigest[] instances = INSTANCES.get();
    if (instances[ordinal()] == null) {
      try {
        instances[ordinal()] = MessageDigest.getInstance(algorithm);
      } catch (NoSuchAlgorithmException e) {
        throw new Unevaluable("this JVM does not offer " + algorithm);
      }
    }
    return instances[ordinal()];
  }
}
