package dev.unstale.testkit;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Unix user and group, by number. */
record Account(int user, int group) {
  static final Account CURRENT =
      new Account((int) new UnixSystem().getUid(), (int) new UnixSystem().getGid());

  /** Runs PostgreSQL, which refuses to run as root. */
  static final Account UNPRIVILEGED = CURRENT.isRoot() ? new Account(65534, 65534) : CURRENT;

  static Account owning(Path file) {
    int user = (Integer) Attempt.get(() -> Files.getAttribute(file, "unix:uid"));
    return user == CURRENT.user ? CURRENT : UNPRIVILEGED;
  }

  boolean isRoot() {
    return user == 0;
  }

  void take(Path file) {
    Attempt.run(() -> Files.setAttribute(file, "unix:uid", user));
  }
}
