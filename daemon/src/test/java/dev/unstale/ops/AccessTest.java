package dev.unstale.ops;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, 127.0.0.1, localhost:9464, , , true",
    "::1, ::1, [::1]:9464, , , true",
    "192.0.2.1, 192.0.2.1, 192.0.2.1:9464, , , true",
    "192.0.2.2, 192.0.2.1, localhost, , , false",
    "192.0.2.2, 192.0.2.1, daemon.example, Authorization, Bearer secret, true",
    "192.0.2.2, 192.0.2.1, daemon.example, Authorization, Bearer wrong, false",
    "127.0.0.1, 127.0.0.1, rebound.example, , , false",
    "127.0.0.1, 127.0.0.1, localhost, x-forwarded-for, 192.0.2.2, false"
  })
  void onlyThisHostOrTheTokenMayAsk(
      String peer, String own, String host, String header, String value, boolean allowed)
      throws UnknownHostException {
    Headers request = new Headers();
    request.add("Host", host);
    if (header != null) {
      request.add(header, value);
    }

    assertThat(
            new Access(Optional.of("secret"))
                .allows(InetAddress.getByName(peer), InetAddress.getByName(own), request))
        .isEqualTo(allowed);
  }
}
