package dev.unstale.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.URL;
import java.util.Optional;
import picocli.CommandLine;

/** A verb that asks a running daemon, and prints its answer as text or as it came. */
abstract class AskingVerb<T> extends Verb {
  private static final int TIMEOUT_MILLIS = 5000;

  @CommandLine.Option(names = "--json", description = "Print JSON.")
  boolean json;

  private final Class<T> type;

  AskingVerb(Class<T> type) {
    this.type = type;
  }

  abstract String path();

  abstract void print(T answer, PrintWriter out);

  int exitCode(T answer) {
    return 0;
  }

  @Override
  final boolean uses(Setting setting) {
    return setting == Setting.CONFIG || setting.isForAsking();
  }

  @Override
  final int run(Settings settings, PrintWriter out) {
    InetSocketAddress http = settings.http();
    Optional<String> token = settings.httpToken();
    settings.check();
    String address = addressOf(http);
    String body;
    T answer;
    try {
      body = get(address, token);
      answer =
          new ObjectMapper()
              .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(body, type);
    } catch (JacksonException e) {
      err().println("what answers at " + address + " is not an Unstale daemon; check --http");
      return Main.FAILURE;
    } catch (ProtocolException e) {
      err().println(address + " answers " + e.getMessage());
      return Main.FAILURE;
    } catch (IOException e) {
      err()
          .println(
              "no daemon answers at "
                  + address
                  + ": "
                  + e.getMessage()
                  + "; start it, or give its --http");
      return Main.FAILURE;
    }
    if (json) {
      out.print(body);
    } else {
      print(answer, out);
    }
    return exitCode(answer);
  }

  /** A daemon's own settings may say to listen everywhere, and then it is on this host. */
  private static String addressOf(InetSocketAddress http) {
    String host =
        !http.isUnresolved() && http.getAddress().isAnyLocalAddress()
            ? "localhost"
            : http.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + http.getPort();
  }

  private String get(String address, Optional<String> token) throws IOException {
    var request =
        (HttpURLConnection) new URL("http://" + address + path()).openConnection(Proxy.NO_PROXY);
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    request.setInstanceFollowRedirects(false);
    token.ifPresent(secret -> request.setRequestProperty("Authorization", "Bearer " + secret));
    int status = request.getResponseCode();
    if (status != HttpURLConnection.HTTP_OK) {
      throw new ProtocolException(
          status == HttpURLConnection.HTTP_UNAUTHORIZED
              ? "`why` only on its own host, or with its token; give the daemon and this verb the same --http-token-file"
              : "with the status " + status + "; check --http");
    }
    try (InputStream in = request.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
