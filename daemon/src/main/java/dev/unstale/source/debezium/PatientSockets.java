package dev.unstale.source.debezium;

import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import javax.net.SocketFactory;

/**
 * Sockets that turn pgjdbc's one-millisecond peek for a message into a longer wait. The peek ends
 * as soon as a byte arrives, so this costs no lag and saves a thousand idle wake-ups a second. The
 * driver's blocking read would do that too, but it can neither confirm a position nor tell the
 * server that we are alive. Public for the driver's sake.
 */
public final class PatientSockets extends SocketFactory {
  private static final int PEEK_MILLIS = 1;
  private static final int WAIT_MILLIS = 250;

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public synchronized void setSoTimeout(int millis) throws SocketException {
        super.setSoTimeout(millis == PEEK_MILLIS ? WAIT_MILLIS : millis);
      }
    };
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
