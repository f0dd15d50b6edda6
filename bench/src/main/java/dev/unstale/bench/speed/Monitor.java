package dev.unstale.bench.speed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.unstale.testkit.Valkey;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Learns from MONITOR when the cache ran each UNLINK. The server stamps and buffers the lines, so
 * they are read only afterwards, when that takes no core from the contender.
 */
final class Monitor implements AutoCloseable {
  private static final String END = "end-of-measurement";
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");

  private final Valkey cache;
  private final Socket socket;
  private final BufferedReader lines;

  Monitor(Valkey cache) throws IOException {
    this.cache = cache;
    socket = new Socket(InetAddress.getLoopbackAddress(), cache.port());
    socket.setSoTimeout(30_000);
    lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
    socket.getOutputStream().write("MONITOR\r\n".getBytes(US_ASCII));
    if (!"+OK".equals(lines.readLine())) {
      throw new IOException("the cache refused MONITOR");
    }
  }

  /** When each key was first unlinked, in epoch microseconds. */
  Map<String, Long> firstUnlinks() throws IOException {
    cache.redis().echo(END);
    Map<String, Long> times = new HashMap<>();
    for (String line = lines.readLine(); !line.contains(END); line = lines.readLine()) {
      if (line.contains("] \"UNLINK\"") || line.contains("] \"unlink\"")) {
        long micros = Long.parseLong(line.substring(1, line.indexOf(' ')).replace(".", ""));
        QUOTED
            .matcher(line)
            .results()
            .skip(1)
            .forEach(key -> times.putIfAbsent(key.group(1), micros));
      }
    }
    return times;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
