package dev.unstale.testkit;

import java.nio.file.Path;
import java.util.List;

/**
 * Where a server's programs run. Either way they see this machine's loopback interface and
 * temporary folder, so that restarts, replicas and clusters work alike on both.
 */
interface Host {
  /** Starts a program in a folder, as the folder's owner. */
  Job start(Path folder, String program, List<String> arguments);

  static Host postgres() {
    return ContainerHost.suits(Programs.POSTGRES)
        ? new ContainerHost("postgres:17")
        : new LocalHost(program -> Programs.postgres().resolve(program), "QUIT");
  }

  static Host valkey() {
    return ContainerHost.suits(Programs.VALKEY)
        ? new ContainerHost("valkey/valkey:9")
        : new LocalHost(program -> Programs.valkey(), "KILL");
  }
}
