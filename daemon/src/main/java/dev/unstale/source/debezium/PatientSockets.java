package dev.unstale.source.debezium;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sockets that turn pgjdbc's one-millisecond peek for a message into a longer wait. The peek ends
 * as soon as a byte arrives, so this costs no lag and saves a thousand idle wake-ups a second. The
 * driver's blocking read would do that too, but it can neither confirm a position nor tell the
 * server that we are alive. Public for the driver's sake.
 */
public final class PatientSockets extends SocketFactory {
  private static final int PEEK_MILLIS = 1;
  private static final int WAIT_MILLIS = 250;
  private static final Duration NAP = Duration.ofMillis(20);

  /** At this round trip the small window still carries twice what a server can decode. */
  private static final Duration NEAR = Duration.ofNanos(500_000);

  private static final int NEAR_WINDOW_BYTES = 64 << 10;
  private static final ThreadLocal<@Nullable MessageHandler> HANDLER = new ThreadLocal<>();

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public void connect(SocketAddress server, int timeout) throws IOException {
        long start = System.nanoTime();
        super.connect(server, timeout);
        // A window that fills during a nap makes the server's writes coalesce. A distant server
        // needs one that grows.
        if (System.nanoTime() - start < NEAR.toNanos()) {
          setReceiveBufferSize(NEAR_WINDOW_BYTES);
        }
      }

      @Override
      public synchronized void setSoTimeout(int millis) throws SocketException {
        super.setSoTimeout(millis == PEEK_MILLIS ? WAIT_MILLIS : millis);
        if (millis == PEEK_MILLIS) {
          napInBacklog(this);
        }
      }
    };
  }

  /** Says who gets the messages that the current thread reads. */
  static void readFor(MessageHandler handler) {
    HANDLER.set(handler);
  }

  /**
   * A reader that keeps up with a backlog costs the server a packet and a wake-up for every row,
   * and the server's one sending process is the limit. So let the rows pile up for a moment.
   */
  private static void napInBacklog(Socket socket) throws SocketException {
    MessageHandler handler = HANDLER.get();
    try {
      if (handler != null && handler.expectsBacklog() && socket.getInputStream().available() == 0) {
        LockSupport.parkNanos(NAP.toNanos());
      }
    } catch (IOException e) {
      throw new SocketException(e.getMessage());
    }
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw connectsByItself();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw connectsByItself();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw connectsByItself();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw connectsByItself();
  }

  private static UnsupportedOperationException connectsByItself() {
    return new UnsupportedOperationException("pgjdbc asks only for unconnected sockets");
  }
}
