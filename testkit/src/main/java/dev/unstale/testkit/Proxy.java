package dev.unstale.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A loopback TCP proxy that breaks connections on demand.
 *
 * <p>One thread accepts, and each link has a thread per direction. This object's monitor guards the
 * set of links and the faults, and is where a pump waits while its link may not forward.
 */
public final class Proxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener =
      Attempt.get(() -> new ServerSocket(Ports.free(), 128, LOOPBACK));
  private final Set<Link> links = new HashSet<>();
  private final Set<Link> silenced = new HashSet<>();
  private final Duration delay;
  private boolean stalled;
  private volatile int target;

  private record Link(Socket client, Socket server) {}

  private Proxy(int target, Duration delay) {
    this.target = target;
    this.delay = delay;
  }

  public static Proxy to(int port) {
    return to(port, Duration.ZERO);
  }

  /** One that holds every byte for a time, in each direction, as a distance does. */
  public static Proxy to(int port, Duration delay) {
    var proxy = new Proxy(port, delay);
    spawn("accept", proxy::accept);
    return proxy;
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Closes the current connections. */
  public synchronized void cut() {
    List.copyOf(links).forEach(this::drop);
  }

  /** Holds back all bytes, on current and new connections, until {@link #resume}. */
  public synchronized void stall() {
    stalled = true;
  }

  public synchronized void resume() {
    stalled = false;
    notifyAll();
  }

  /** Silences the current connections for good: neither end hears bytes or a close again. */
  public synchronized void blackhole() {
    silenced.addAll(links);
  }

  /** Sends new connections to another port. */
  public void retarget(int port) {
    target = port;
  }

  @Override
  public synchronized void close() {
    Cleanup.quietly(listener::close);
    cut();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        open(new Link(listener.accept(), new Socket()));
      } catch (IOException e) {
        Cleanup.quietly(listener::close);
      }
    }
  }

  private synchronized void open(Link link) {
    links.add(link);
    try {
      link.server.connect(new InetSocketAddress(LOOPBACK, target), 1000);
      link.server.setTcpNoDelay(true);
      link.client.setTcpNoDelay(true);
    } catch (IOException refused) {
      drop(link);
      return;
    }
    if (listener.isClosed()) {
      drop(link);
      return;
    }
    spawn("up", () -> pump(link, link.client, link.server));
    spawn("down", () -> pump(link, link.server, link.client));
  }

  private void pump(Link link, Socket from, Socket to) {
    byte[] buffer = new byte[32 * 1024];
    try (var line = new DelayLine(to.getOutputStream(), delay)) {
      int length;
      while ((length = from.getInputStream().read(buffer)) >= 0) {
        awaitPassage(link);
        line.send(buffer, length);
      }
    } catch (IOException broken) {
      // The other end learns of it as of any close, below.
    }
    awaitPassage(link);
    drop(link);
  }

  private synchronized void awaitPassage(Link link) {
    while (links.contains(link) && (stalled || silenced.contains(link))) {
      Attempt.run(this::wait);
    }
  }

  private synchronized void drop(Link link) {
    links.remove(link);
    silenced.remove(link);
    Cleanup.quietly(link.client::close);
    Cleanup.quietly(link.server::close);
    notifyAll();
  }

  private static void spawn(String role, Runnable work) {
    var thread = new Thread(work, "proxy-" + role);
    thread.setDaemon(true);
    thread.start();
  }
}
