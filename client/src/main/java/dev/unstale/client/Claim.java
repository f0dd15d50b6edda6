package dev.unstale.client;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Random;

/**
 * The right to store one load's result.
 *
 * @param id of the lease or the entry that the key must still hold
 * @param began on the cache's clock, in milliseconds
 * @param startedAt the same moment, as nanoTime
 */
record Claim(Key key, String name, String id, long began, long startedAt) {
  private static final Random IDS = new SecureRandom();

  Claim(Key key, String name, String id, long began) {
    this(key, name, id, began, System.nanoTime());
  }

  static String newId() {
    return HexFormat.of().toHexDigits(IDS.nextLong());
  }
}
