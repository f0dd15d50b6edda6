package dev.unstale.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** An HTTP answer. */
record Reply(int status, String type, String body) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Reply text(int status, String line) {
    return new Reply(status, "text/plain", line + "\n");
  }

  static Reply json(Object value) {
    try {
      return new Reply(200, "application/json", JSON.writeValueAsString(value) + "\n");
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  static Reply resource(String type, String path) {
    try (InputStream in = requireNonNull(Reply.class.getResourceAsStream(path), path)) {
      return new Reply(200, type, new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void sendTo(HttpExchange exchange) {
    try (exchange) {
      byte[] bytes = body.getBytes(UTF_8);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      Headers headers = exchange.getResponseHeaders();
      headers.set("Content-Type", type + "; charset=utf-8");
      headers.set("Cache-Control", "no-store");
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
      exchange.sendResponseHeaders(status, head ? -1 : bytes.length);
      if (!head) {
        exchange.getResponseBody().write(bytes);
      }
    } catch (IOException e) {
      // The client has gone.
    }
  }
}
