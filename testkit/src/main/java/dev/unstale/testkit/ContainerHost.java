package dev.unstale.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectContainerResponse.ContainerState;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.StartupCheckStrategy;

/**
 * Runs each program in a container of its own, through Testcontainers. Sharing the loopback
 * interface takes an engine on this very kernel, so only Linux's standard socket counts.
 */
record ContainerHost(String image) implements Host {
  private static final boolean ENGINE_ANSWERS =
      !"off".equals(System.getenv("TESTKIT_CONTAINERS"))
          && System.getenv("DOCKER_HOST") == null
          && System.getProperty("os.name").equals("Linux")
          && answers(Path.of("/var/run/docker.sock"));

  static boolean suits(Program program) {
    return ENGINE_ANSWERS && program.override().isEmpty();
  }

  /** Asks directly, as Testcontainers' own search takes seconds and logs an error. */
  private static boolean answers(Path socket) {
    if (!Files.isWritable(socket)) {
      return false;
    }
    try (var engine = SocketChannel.open(UnixDomainSocketAddress.of(socket));
        var selector = Selector.open()) {
      engine.write(US_ASCII.encode("GET /_ping HTTP/1.0\r\n\r\n"));
      engine.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      selector.select(1000);
      ByteBuffer reply = ByteBuffer.allocate(64);
      engine.read(reply);
      return US_ASCII.decode(reply.flip()).toString().contains(" 200 ");
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public Job start(Path folder, String program, List<String> arguments) {
    Account owner = Account.owning(folder);
    String shared = folder.toString();
    var container = new GenericContainer<>(image);
    container
        .withNetworkMode("host")
        .withFileSystemBind(shared, shared, BindMode.READ_WRITE)
        // initdb looks its user up by number.
        .withFileSystemBind("/etc/passwd", "/etc/passwd", BindMode.READ_ONLY)
        .withWorkingDirectory(shared)
        .withStartupCheckStrategy(new Launched())
        .withCreateContainerCmdModifier(
            create ->
                create
                    .withUser(owner.user() + ":" + owner.group())
                    .withEntrypoint(program)
                    .withCmd(arguments));
    return Cleanup.open(
        () -> {
          container.start();
          return new Contained(container);
        });
  }

  /** The caller decides what ready means, and a tool may have finished already. */
  private static final class Launched extends StartupCheckStrategy {
    @Override
    public StartupStatus checkStartupState(DockerClient docker, String containerId) {
      return StartupStatus.SUCCESSFUL;
    }
  }

  private record Contained(GenericContainer<?> container) implements Job {
    @Override
    public void signal(String name) {
      if (isAlive()) {
        container
            .getDockerClient()
            .killContainerCmd(container.getContainerId())
            .withSignal(name)
            .exec();
      }
    }

    @Override
    public boolean isAlive() {
      return container.isRunning();
    }

    @Override
    public int awaitExit(Duration limit) {
      Wait.until(limit, () -> !isAlive(), () -> "the container is still running:\n" + log());
      ContainerState state = container.getCurrentContainerInfo().getState();
      return Objects.requireNonNull(state.getExitCodeLong()).intValue();
    }

    @Override
    public String log() {
      return container.getContainerId() == null ? "" : container.getLogs();
    }

    @Override
    public void close() {
      Cleanup.quietly(container::stop);
      Cleanup.forget(this);
    }
  }
}
