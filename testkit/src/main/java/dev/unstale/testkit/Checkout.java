package dev.unstale.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/** The source tree that the running code was built from. */
public final class Checkout {
  private Checkout() {}

  /** A path from the root of the checkout, which is at or above the working directory. */
  public static Path resolve(String path) {
    Path start = Path.of("").toAbsolutePath();
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve("testkit/pom.xml"))) {
        return folder.resolve(path);
      }
    }
    throw new IllegalStateException(start + " is not inside a checkout of Unstale");
  }
}
