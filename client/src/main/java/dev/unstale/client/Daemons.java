package dev.unstale.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks a daemon and its standbys at once, since only the active one will say yes. */
final class Daemons {
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private final List<URI> addresses;
  private final @Nullable HttpClient http;

  Daemons(List<URI> addresses) {
    this.addresses = addresses;
    this.http =
        addresses.isEmpty()
            ? null
            : HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each outcome ends up in the answer.
  boolean await(String position, Duration timeout) throws InterruptedException {
    if (http == null) {
      throw new IllegalStateException(
          "await needs the daemon's address; give it to Unstale.Builder.daemons");
    }
    if (timeout.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException("await can wait " + LONGEST.toSeconds() + " s at most");
    }
    String path =
        "/await?position="
            + URLEncoder.encode(position, UTF_8)
            + "&timeout="
            + timeout.toMillis()
            + "ms";
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    Consumer<HttpResponse<String>> heed =
        reply -> {
          if (reply.statusCode() == 200) {
            answer.complete(true);
          } else if (reply.statusCode() == 400) {
            answer.completeExceptionally(new IllegalArgumentException(reply.body().strip()));
          } else if (reply.statusCode() == 501) {
            answer.completeExceptionally(new UnsupportedOperationException(reply.body().strip()));
          }
        };
    Trip.all(
            addresses.stream()
                .map(
                    address ->
                        HttpRequest.newBuilder(address.resolve(path))
                            .timeout(timeout.plusSeconds(1))
                            .build())
                .map(
                    request ->
                        http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                            .thenAccept(heed))
                .toList())
        .whenComplete((all, failure) -> answer.complete(false));
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }
}
