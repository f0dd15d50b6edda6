package dev.unstale.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides who may ask about a key. An answer tells that the key's row changed, and when. */
record Access(Optional<String> token) {
  /** A name that no stranger's DNS can point at this host. */
  private static final Pattern OWN_NAME =
      Pattern.compile("(?i)(localhost|[\\d.]+|\\[[\\p{XDigit}:.]+])(:\\d+)?");

  private static final List<String> PROXY_HEADERS =
      List.of("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via");

  boolean allows(InetAddress peer, InetAddress own, Headers request) {
    String offered = Objects.toString(request.getFirst("Authorization"), "");
    return token
            .filter(
                secret ->
                    MessageDigest.isEqual(
                        offered.getBytes(UTF_8), ("Bearer " + secret).getBytes(UTF_8)))
            .isPresent()
        // A proxy on this host speaks for others, and so does a browser whose page has rebound its
        // name.
        || ((peer.equals(own) || (peer.isLoopbackAddress() && own.isLoopbackAddress()))
            && OWN_NAME.matcher(Objects.toString(request.getFirst("Host"), "")).matches()
            && PROXY_HEADERS.stream().noneMatch(request::containsKey));
  }
}
