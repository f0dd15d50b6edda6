package dev.unstale.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProxyTest {
  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket listener = new ServerSocket(0, 5, loopback);
  private final Proxy proxy = Proxy.to(listener.getLocalPort());
  private final Socket client = new Socket(loopback, proxy.port());
  private final Socket server = listener.accept();

  ProxyTest() throws IOException {}

  @AfterEach
  void close() throws IOException {
    proxy.close();
    client.close();
    server.close();
    listener.close();
  }

  @Test
  void aStallHoldsBytesUntilItEnds() throws IOException {
    proxy.stall();
    client.getOutputStream().write(7);
    assertSilent(server);

    proxy.resume();

    assertThat(server.getInputStream().read()).isEqualTo(7);
  }

  @Test
  void aCutClosesTheConnection() throws IOException {
    proxy.cut();

    assertThat(client.getInputStream().read()).isEqualTo(-1);
  }

  @Test
  void aBlackHoleHidesEvenACloseButSparesNewConnections() throws IOException {
    proxy.blackhole();
    client.close();
    assertSilent(server);

    try (var second = new Socket(loopback, proxy.port());
        var accepted = listener.accept()) {
      second.getOutputStream().write(7);
      assertThat(accepted.getInputStream().read()).isEqualTo(7);
    }
  }

  private static void assertSilent(Socket socket) throws IOException {
    socket.setSoTimeout(200);
    assertThatThrownBy(() -> socket.getInputStream().read())
        .isInstanceOf(SocketTimeoutException.class);
    socket.setSoTimeout(10_000);
  }
}
