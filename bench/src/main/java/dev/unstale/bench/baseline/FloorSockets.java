package dev.unstale.bench.baseline;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Objects;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Lets the floor see its one socket. pgjdbc makes this factory by name, and connects by itself. */
public final class FloorSockets extends SocketFactory {
  private static volatile @Nullable Socket socket;

  static boolean isDry() throws IOException {
    return Objects.requireNonNull(socket).getInputStream().available() == 0;
  }

  @Override
  public Socket createSocket() {
    var created = new Socket();
    socket = created;
    return created;
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }
}
